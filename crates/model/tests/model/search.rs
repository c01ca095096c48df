use harebell_model::search::{Needle, add_words};
use proptest::prelude::*;

proptest! {
    #![proptest_config(crate::seeded(3_000))]

    /// Otherwise a message would drop out of a search once it is indexed, or turn up in one.
    #[test]
    fn the_index_agrees_with_reading(
        parts in prop::collection::vec(r"[abAB]{1,3}|[12]|[ \-_\\n]|[éÉσςΣßİıſK注文]|\\u00(e9|27|41)|a{30}|(aB){20}", 1..14),
        start in any::<prop::sample::Index>(),
        length in 1..40_usize,
        shouts in any::<bool>(),
    ) {
        let text = parts.concat();
        let typed: String = text.chars().skip(start.index(text.chars().count())).take(length).collect();
        let needle = Needle::new(&if shouts { typed.to_uppercase() } else { typed }, false).unwrap();
        let Some(lookup) = needle.lookup() else { return Ok(()) };
        let mut filed = String::new();
        add_words(&text, &mut filed);
        let last = lookup.words.len() - 1;
        let is_candidate = lookup.words.iter().enumerate().all(|(index, wanted)| {
            filed.split(' ').any(|word| word == wanted || (index == last && lookup.is_open && word.starts_with(wanted)))
        });
        prop_assert!(is_candidate || !needle.is_in(&text), "{:?} is missed in {filed:?}", lookup.words);
        prop_assert!(!lookup.is_exact || is_candidate == needle.is_in(&text), "{:?} in {filed:?}", lookup.words);
    }
}
