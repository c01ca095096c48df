import { expect, test } from "vitest";
import { bodyOf, bytesOf, fromHex, hex, hexDump, sizeOf } from "./bytes";
import { layOut } from "./layout";

test("laying JSON out moves only white space", () => {
  const text = '{"id":12345678901234567890.10,"s":"a\\"{, \\u00e9\\\\","e":[ ],"l":[1e3,{}],"id":-0}';
  expect(layOut(text, "json")?.split("\n")).toEqual([
    "{",
    '  "id": 12345678901234567890.10,',
    '  "s": "a\\"{, \\u00e9\\\\",',
    '  "e": [],',
    '  "l": [',
    "    1e3,",
    "    {}",
    "  ],",
    '  "id": -0',
    "}",
  ]);
  expect(layOut('{"open": "', "json")).toBeNull();
});

test("XML breaks between tags, and keeps its text", () => {
  expect(layOut('<a x="1>2"><b> t </b><c/><d></d><e><![CDATA[<i>]]></e></a>', "xml")?.split("\n")).toEqual([
    '<a x="1>2">',
    "  <b> t </b>",
    "  <c/>",
    "  <d></d>",
    "  <e><![CDATA[<i>]]></e>",
    "</a>",
  ]);
});

test("every byte survives hex and base64", () => {
  const all = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  const body = bodyOf(fromHex(hex(all)) as Uint8Array);
  expect(body.encoding).toBe("base64");
  expect(bytesOf(body)).toEqual(all);
  expect(sizeOf(body)).toBe(256);
  expect(bodyOf(Uint8Array.of(0xef, 0xbb, 0xbf, 0x41)).data).toBe("\ufeffA");
  expect([fromHex("0"), fromHex("0g")]).toEqual([null, null]);
  expect(hexDump(Uint8Array.of(65, 0), 4, 16)).toBe("000010  41 00        A·");
});
