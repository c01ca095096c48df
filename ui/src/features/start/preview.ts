import { useEffect, useMemo, useState } from "react";
import { asApiError, call } from "../../api/client";
import type { ApiError, FileReport, Import } from "../../api/generated";
import { useSettled } from "../../components/time";
import { readSolutionFile } from "./readSolutionFile";

export type Preview = {
  /** The last report on this file, which may be of an earlier name or vhost. */
  report?: FileReport;
  error?: ApiError;
  /** What the report is of. Set only while that is what the form asks for, and it can be imported. */
  request?: Import;
  checking: boolean;
};

type Answer = Omit<Preview, "checking"> & { file: File; name: string; vhost: string | undefined };

/** What importing would do. It is no cached reading, since the text would be part of its key. */
export function usePreview(file: File | undefined, typed: string, vhost: string | undefined): Preview {
  const name = useSettled(typed);
  const text = useMemo(() => file && readSolutionFile(file), [file]);
  const [answer, setAnswer] = useState<Answer>();

  useEffect(() => {
    if (!file || !text) return;
    let isWanted = true;
    const asked = { file, name, vhost };
    text
      .then(async (text) => {
        const request = { text, name: name || undefined, vhost, file_name: file.name };
        const report = await call("solution.check", request);
        if (isWanted) setAnswer({ ...asked, report, request: report.outcome ? request : undefined });
      })
      .catch((error: unknown) => {
        if (!isWanted) return;
        setAnswer((last) => ({
          ...asked,
          error: asApiError(error),
          report: last?.file === file ? last.report : undefined,
        }));
      });
    return () => {
      isWanted = false;
    };
  }, [file, text, name, vhost]);

  if (!answer || answer.file !== file) return { checking: file !== undefined };
  if (answer.name !== typed || answer.vhost !== vhost) return { report: answer.report, checking: true };
  return { ...answer, checking: false };
}
