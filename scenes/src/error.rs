//! What can be wrong with a scene, and where.

use std::fmt;

/// A scene was refused. It prints as one line: where, then why.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub struct Error {
    /// The line and column in the file, each counted from 1, if the fault was found in its text.
    pub position: Option<(usize, usize)>,
    /// The path of keys, such as `bodies[2].shapes[0].radius`. Empty for the file as a whole.
    pub path: String,
    /// The cause.
    pub problem: Box<Problem>,
}

impl Error {
    pub(crate) fn at(path: impl fmt::Display, problem: impl Into<Problem>) -> Self {
        Self { position: None, path: path.to_string(), problem: Box::new(problem.into()) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.position {
            write!(f, "line {line}, column {column}: ")?;
        }
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        self.problem.fmt(f)
    }
}

/// Why a scene was refused. Text that is quoted from the file is cut short and has its control characters escaped.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The file holds nothing but space and comments.
    #[error("the file is empty; the smallest scene is {{\"bodies\": []}}")]
    Empty,
    /// An action is about a body that a resumed world lacks.
    #[error("the saved world has no body called {0:?}; is it from another scene?")]
    NotSaved(String),
    /// The bytes are not text.
    #[error("this is not UTF-8 or UTF-16 text; save the file as UTF-8")]
    Encoding,
    /// The file is past one of the reader's limits.
    #[error("more than {limit} {what}, which is the limit")]
    #[non_exhaustive]
    Limit {
        /// What was counted.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// The file ends in the middle of something.
    #[error("the file ends inside {0}; is it cut off?")]
    CutOff(&'static str),
    /// The text is not JSON.
    #[error("{cause}, found `{found}`")]
    #[non_exhaustive]
    Syntax {
        /// What the grammar asks for.
        cause: String,
        /// The text at that place.
        found: String,
    },
    /// A value has the wrong type or is out of range.
    #[error("expected {expected}, found {found}")]
    #[non_exhaustive]
    Value {
        /// What would be right.
        expected: String,
        /// The value as it is written.
        found: String,
    },
    /// A key, kind or name is not one of those that can stand here.
    #[error("unknown {what} \"{found}\"{}", advice(.nearest, .choices))]
    #[non_exhaustive]
    Unknown {
        /// What sort of word it is.
        what: &'static str,
        /// The word as it is written.
        found: String,
        /// The right word that it most resembles, if it resembles one.
        nearest: Option<String>,
        /// All the right words, unless they are the scene's own names.
        choices: Vec<&'static str>,
    },
    /// A required key is absent.
    #[error("the key \"{0}\" is missing")]
    MissingKey(&'static str),
    /// A key appears twice in one object.
    #[error("the key \"{0}\" is repeated")]
    RepeatedKey(String),
    /// Two bodies or joints that exist at once share a name or an engine key.
    #[error("repeated {what}: {first} already has it")]
    #[non_exhaustive]
    Taken {
        /// The name or key.
        what: String,
        /// The path of its first owner.
        first: String,
    },
    /// A name is used after its owner was removed.
    #[error("\"{name}\" is gone by then: {by} removes it")]
    #[non_exhaustive]
    Removed {
        /// The name.
        name: String,
        /// The path of the action that removes it.
        by: String,
    },
    /// A name is used for something that its owner cannot do.
    #[error("\"{name}\" {reason}")]
    #[non_exhaustive]
    Misused {
        /// The name.
        name: String,
        /// Why it cannot.
        reason: &'static str,
    },
    /// The engine refused it.
    #[error(transparent)]
    Engine(#[from] sweep2d::Error),
}

fn advice(nearest: &Option<String>, choices: &[&str]) -> String {
    match nearest {
        Some(nearest) => format!("; did you mean \"{nearest}\"?"),
        None if choices.is_empty() => String::new(),
        None => format!("; expected one of {}", choices.join(", ")),
    }
}

impl Problem {
    /// The error for a word, `found`, that is none of the format's `choices`.
    pub(crate) fn unknown(what: &'static str, found: &str, choices: Vec<&'static str>) -> Self {
        let nearest = nearest(found, choices.iter().copied()).map(str::to_owned);
        Self::Unknown { what, found: excerpt(found), nearest, choices }
    }
}

/// The most characters of the user's text that a message quotes, or that are compared for a misspelling.
const MAX_EXCERPT_CHARS: usize = 60;

/// The user's text, cut short and with control characters escaped, so that it is safe on one line of a terminal.
pub(crate) fn excerpt(text: &str) -> String {
    let mut shown = String::new();
    let mut characters = text.chars();
    for c in characters.by_ref().take(MAX_EXCERPT_CHARS) {
        match c {
            '"' | '\'' | '\\' => shown.push(c),
            '\n' | '\r' | '\t' => shown.push(' '),
            c => shown.extend(c.escape_debug()),
        }
    }
    if characters.next().is_some() {
        shown.push('…');
    }
    shown
}

/// The choice that `word` is most likely a misspelling of, if any is close. Case is ignored.
pub(crate) fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |text: &str| text.chars().take(MAX_EXCERPT_CHARS).flat_map(char::to_lowercase).collect::<String>();
    let word = fold(word);
    let max_distance = word.chars().count().div_ceil(3).max(1);
    let scored = choices.into_iter().filter_map(|choice| {
        let folded = fold(choice);
        let distance = strsim::osa_distance(&word, &folded);
        let is_prefix = word.len().min(folded.len()) >= 3 && (folded.starts_with(&word) || word.starts_with(&folded));
        (distance <= max_distance || is_prefix).then_some((distance, choice))
    });
    scored.min().map(|(_, choice)| choice)
}
