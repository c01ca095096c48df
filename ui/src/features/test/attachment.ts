import type { Body } from "../../api/generated";
import { count } from "../../components/format";

export type Attachment = { name: string; size: number; body: Body };

/** A larger file would not fit in a request, so it is not even read. */
const MOST_MIB = 16;

/** As Base64, so that no byte is changed on the way. */
export async function attach(file: File): Promise<Attachment> {
  const { name, size } = file;
  if (size > MOST_MIB << 20) {
    throw new Error(`${name} has ${count(size)} bytes, and a body has at most ${MOST_MIB} MiB`);
  }
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${name} cannot be read`));
    reader.readAsDataURL(file);
  });
  return {
    name,
    size,
    body: { encoding: "base64", data: size === 0 ? "" : url.slice(url.lastIndexOf(",") + 1) },
  };
}
