//! Command lines that are shown for the user to run.

/// A word as a POSIX shell takes it.
pub fn quoted(word: &str) -> String {
    match !word.is_empty()
        && word.chars().all(|character| character.is_alphanumeric() || "_-+=./,:@".contains(character))
    {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
