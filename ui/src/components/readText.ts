export async function readText(file: File): Promise<string> {
  const content = await file.arrayBuffer();
  try {
    // File.text() would replace what is not UTF-8, and say nothing.
    return new TextDecoder("utf-8", { fatal: true }).decode(content);
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8, and choose it again.`);
  }
}
