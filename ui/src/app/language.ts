// Under LANG=C, WebKitGTK reports the language as "C". Intl throws on that, so a library that passes
// it on while loading leaves the window blank. This module has to be imported first.
try {
  Intl.getCanonicalLocales(navigator.language);
} catch {
  Object.defineProperties(navigator, { language: { value: "en" }, languages: { value: ["en"] } });
}
