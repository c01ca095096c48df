//! Enums that people spell as a word, in a file or a form.

/// A value from a fixed list of words.
pub trait Keyword: Copy + 'static {
    const ALL: &'static [Self];

    fn word(self) -> &'static str;

    /// Reads a word whatever its case, and whether its parts are joined by `-`, `_` or a space.
    fn from_word(text: &str) -> Result<Self, String> {
        let fold = |word: &str| word.trim().to_lowercase().replace(['_', ' '], "-");
        let wanted = fold(text);
        Self::ALL.iter().copied().find(|known| fold(known.word()) == wanted).ok_or_else(|| {
            let words: Vec<_> = Self::ALL.iter().map(|known| known.word()).collect();
            format!("\"{text}\" is not one of: {}", words.join(", "))
        })
    }
}

macro_rules! keywords {
    ($(#[$meta:meta])* $name:ident { $($(#[$mark:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, ts_rs::TS)]
        pub enum $name {
            $($(#[$mark])* #[serde(rename = $word)] $variant),+
        }

        impl $crate::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::Keyword::word(*self))
            }
        }
    };
}
pub(crate) use keywords;
