//! Messages about a file, with the place that caused them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Message, Renderer, Snippet};
use mcpwright_contract::text::printable;

use crate::text::printable_lines;

/// How many bytes of a long line are shown on each side of a place's start.
const CONTEXT: usize = 100;

/// The text of a file, under the name that messages give it.
#[derive(Debug)]
pub(crate) struct Text {
    pub name: String,
    pub content: String,
    line_starts: Vec<usize>,
}

impl Text {
    pub fn new(name: String, content: String) -> Arc<Self> {
        let after_breaks = content.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(after_breaks).collect();
        Arc::new(Self {
            name,
            content,
            line_starts,
        })
    }
}

/// A stretch of a file.
#[derive(Clone)]
pub struct Place {
    text: Arc<Text>,
    span: Range<usize>,
}

impl Place {
    pub(crate) fn new(text: &Arc<Text>, span: Range<usize>) -> Self {
        let start = text.content.floor_char_boundary(span.start);
        let end = text.content.ceil_char_boundary(span.end.max(start));
        Self {
            text: Arc::clone(text),
            span: start..end,
        }
    }

    /// The file's name, as it was given.
    pub fn file(&self) -> &str {
        &self.text.name
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.text
            .line_starts
            .partition_point(|&start| start <= self.span.start)
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.text.content[self.line_start()..self.span.start]
            .chars()
            .count()
            + 1
    }

    fn line_start(&self) -> usize {
        self.text.line_starts[self.line() - 1]
    }

    /// Renders `group` with the first line only, and of a minified file only what is near.
    fn render<'a>(
        &'a self,
        group: Group<'a>,
        help: Option<Message<'a>>,
        renderer: &Renderer,
    ) -> String {
        let (content, start) = (&self.text.content, self.span.start);
        let from = content
            .ceil_char_boundary(start.saturating_sub(CONTEXT))
            .max(self.line_start());
        let rest = &content[start..content.floor_char_boundary(start + CONTEXT)];
        let to = start + rest.find(['\r', '\n']).unwrap_or(rest.len());
        let end = self.span.end.min(to);
        let [before, marked, after] =
            [from..start, start..end, end..to].map(|part| printable_lines(&content[part]));
        let before = if from > self.line_start() {
            format!("...{before}")
        } else {
            before
        };
        let span = before.len()..before.len() + marked.len();
        let ending = |column| format!(":{}:{column}\n", self.line());
        let counted = ending(before.chars().count() + 1);
        let snippet = Snippet::source(before + &marked + &after)
            .path(printable(self.file()))
            .line_start(self.line())
            .annotation(AnnotationKind::Primary.span(span));
        let shown = renderer.render(&[group.element(snippet).elements(help)]);
        // The renderer counts the column in the text that it is given.
        shown.replacen(&counted, &ending(self.column()), 1)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file(), self.line(), self.column())
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Whether a diagnostic stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Harmless, or mended.
    Warning,
    /// Nothing is written until it is fixed.
    Error,
}

/// One finding. It displays as rustc's do, with a snippet; `{:#}` adds terminal colours.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the work.
    pub severity: Severity,
    /// The name of the rule that found it.
    pub rule: Option<String>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Where it is.
    pub place: Option<Place>,
}

impl Diagnostic {
    /// A finding with no place yet.
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self {
            severity,
            rule: None,
            message: message.into(),
            help: None,
            place: None,
        }
    }

    /// An error with no place yet.
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    /// A warning with no place yet.
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    /// Says where it is.
    pub fn at(self, place: impl Into<Option<Place>>) -> Self {
        Self {
            place: place.into(),
            ..self
        }
    }

    /// Says what to do about it.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    /// Names the rule that found it.
    pub fn rule(self, rule: impl Into<String>) -> Self {
        Self {
            rule: Some(rule.into()),
            ..self
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let mut title = level.primary_title(printable_lines(&self.message));
        if let Some(rule) = &self.rule {
            title = title.id(rule);
        }
        let group = Group::with_title(title);
        let help = (self.help.as_deref()).map(|help| Level::HELP.message(printable_lines(help)));
        let renderer = if f.alternate() {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        f.write_str(&match &self.place {
            Some(place) => place.render(group, help, &renderer),
            None => renderer.render(&[group.elements(help)]),
        })
    }
}

/// Why files could not be loaded or generated: every error of the run, and its warnings.
///
/// `Debug` prints the same as `Display`, so that a `main` can return it.
pub struct Error(Vec<Diagnostic>);

impl Error {
    /// Passes the diagnostics on if all are warnings. One that is repeated, as for a definition
    /// that many tools share, is kept once.
    pub(crate) fn check(mut diagnostics: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Self> {
        let mut seen = std::collections::HashSet::new();
        diagnostics.retain(|found| {
            let place = found.place.as_ref();
            let place = place.map(|place| (place.file().to_owned(), place.span.start));
            seen.insert((place, found.message.clone()))
        });
        if diagnostics
            .iter()
            .any(|found| found.severity == Severity::Error)
        {
            return Err(Self(diagnostics));
        }
        Ok(diagnostics)
    }

    /// The findings, in the order they were made.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.0.iter().enumerate() {
            if index > 0 {
                f.write_str("\n\n")?;
            }
            fmt::Display::fmt(diagnostic, f)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the contract cannot be used\n\n{self}")
    }
}

impl std::error::Error for Error {}
