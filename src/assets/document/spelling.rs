//! Finds the word that was meant.

/// No key is longer, and comparing costs time in step with length.
const COMPARED_CHARACTERS: usize = 64;

/// How alike two words are, from 0 to 1, whatever their case.
fn likeness(given: &str, known: &str) -> f64 {
    let fold = |word: &str| -> String {
        word.chars().take(COMPARED_CHARACTERS).flat_map(char::to_lowercase).collect()
    };
    strsim::normalized_damerau_levenshtein(&fold(given), &fold(known))
}

/// The known word that is most like `given`.
pub fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = known.into_iter().map(|word| (likeness(given, word), word));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, word)| word)
}

/// Whether at most one letter in four differs.
pub fn is_misspelling(given: &str, known: &str) -> bool {
    likeness(given, known) >= 0.75
}
