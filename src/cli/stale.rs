//! A run that does not reach its verdict must not leave the last run's in its place.

use std::ffi::OsString;
use std::path::PathBuf;

use ablate::Result;
use ablate::guard::{self, Output};

/// Deletes what `--junit` and `--report` name, if an earlier run wrote it. The words are read here and not
/// by clap, which gives nothing for a command line that has a slip elsewhere.
pub fn discard_results() -> Result<()> {
    let split = |word: OsString| match word.to_str().and_then(|word| word.split_once('=')) {
        Some((option, value)) if option.starts_with("--") => vec![option.into(), value.into()],
        _ => vec![word],
    };
    let words: Vec<OsString> = std::env::args_os().flat_map(split).collect();
    let discard = |pair: &[OsString]| match (pair[0].to_str(), PathBuf::from(&pair[1])) {
        (Some("--junit"), file) => guard::discard(&file, Output::Junit),
        (Some("--report"), folder) => guard::discard(&folder.join("index.html"), Output::Report),
        _ => Ok(()),
    };
    // One that is refused must not keep the other from going.
    let results: Vec<_> = words.windows(2).map(discard).collect();
    results.into_iter().collect()
}
