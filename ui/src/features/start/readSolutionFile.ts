import { readText } from "../../components/readText";

/** The engine's limit too. It is checked here because handing over a huge file freezes the window. */
export const LIMIT_MIB = 16;

export async function readSolutionFile(file: File): Promise<string> {
  if (file.size > LIMIT_MIB * 2 ** 20)
    throw new Error(`The file has ${file.size} bytes, and the limit is ${LIMIT_MIB} MiB`);
  return readText(file);
}
