/** The engine's limit too. It is checked here because handing over a huge file freezes the window. */
const LIMIT_MIB = 4;

export async function readSolutionFile(file: File): Promise<string> {
  if (file.size > LIMIT_MIB * 2 ** 20)
    throw new Error(`The file has ${file.size} bytes, and the limit is ${LIMIT_MIB} MiB`);
  const content = await file.arrayBuffer();
  try {
    // File.text() would replace what is not UTF-8, and say nothing.
    return new TextDecoder("utf-8", { fatal: true }).decode(content);
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8, and choose it again.`);
  }
}
