//! Gathers the answers that a body needs, round by round.

use std::collections::BTreeMap;

use futures_util::future::try_join_all;
use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::seal::{Asked, Ledger};
use super::{Answer, FromAnswer, Manner, Once, Posed, Question, ask_now};
use crate::protocol::{Body, Capabilities, Conclusion, ResultType, RpcError};
use crate::{Context, ToolError};

/// How often a waiting call puts a question whose answers are invalid.
const MOST_ATTEMPTS: u8 = 3;

/// Binds a variable to each question's answer, or returns a [`Halt`] from the enclosing async block.
///
/// Each entry is `name @ slot: Type, key = "wire key", fixed = BOOL, after [name @ slot, …] => expression;`.
/// `slot` is any identifier that the expressions do not use. `after` lists the earlier answers that the
/// expression reads. `fixed` says that it reads no argument and no answer.
#[doc(hidden)]
#[macro_export]
macro_rules! __gather {
    ($asks:ident; $(
        $name:ident @ $slot:ident: $answer:ty, key = $key:expr, fixed = $fixed:expr,
        after [$($earlier:ident @ $earlier_slot:ident),* $(,)?] => $question:expr;
    )*) => {
        $(let mut $slot = ::core::option::Option::<$answer>::None;)*
        loop {
            $(if $slot.is_none() $(&& $earlier_slot.is_some())* {
                match $asks.recall::<$answer>($key)? {
                    $crate::__private::Recall::Answered(answer) => $slot = ::core::option::Option::Some(answer),
                    $crate::__private::Recall::Waiting => {}
                    $crate::__private::Recall::Due => {
                        $(let $earlier = $earlier_slot.take().unwrap();)*
                        $slot = $crate::__derive::pose::<$answer, _>(&mut $asks, $key, $fixed, $question)?;
                        $($earlier_slot = ::core::option::Option::Some($earlier);)*
                    }
                }
            })*
            if !$asks.round().await? {
                break;
            }
        }
        $(let $name = $slot.unwrap();)*
    };
}

/// Why a body does not run in this request.
pub struct Halt(pub(crate) Stop);

pub(crate) enum Stop {
    /// The call is over: a question was declined, or could not be made.
    Ended(ToolError),
    /// The reply to this request, after which the client may come back.
    Interim(Conclusion),
}

impl<E: Into<ToolError>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self(Stop::Ended(error.into()))
    }
}

impl Halt {
    fn error(error: RpcError) -> Self {
        Self(Stop::Interim(Err(error)))
    }
}

/// Where a question stands.
#[derive(Debug)]
pub enum Recall<T> {
    /// It has its answer.
    Answered(T),
    /// It has been asked, or must wait for others.
    Waiting,
    /// Its expression should now be evaluated and passed to [`Asks::pose`].
    Due,
}

/// The questions of one call.
pub struct Asks {
    context: Context,
    ledger: Ledger,
    /// Answers that came with no `requestState`, and so answer nothing that was sealed.
    unprompted: Map<String, Value>,
    /// The keys to ask in this round.
    open: Vec<String>,
    missing: Capabilities,
    attempts: BTreeMap<String, u8>,
}

impl Asks {
    pub(crate) fn new(context: &Context) -> Self {
        let (unprompted, open, missing, attempts) = Default::default();
        Self {
            context: context.clone(),
            ledger: Ledger::new(context),
            unprompted,
            open,
            missing,
            attempts,
        }
    }

    /// Takes up a call where its `requestState` left it, with the answers that came along.
    pub(crate) async fn resume(context: &Context) -> Result<(Self, Once), RpcError> {
        let mut asks = Self::new(context);
        if !context.revision().is_stateless() {
            return Ok((asks, Once::UNNEEDED));
        }
        let responses = context
            .param("inputResponses")
            .map(|responses| responses.read::<Map<String, Value>>())
            .transpose();
        let mut responses = responses
            .map_err(|_| RpcError::invalid_params("`inputResponses` must be an object"))?
            .unwrap_or_default();
        let Some(state) = context.param("requestState") else {
            asks.unprompted = responses;
            return Ok((asks, Once::UNNEEDED));
        };
        asks.ledger = Ledger::open(context, state.as_str().unwrap_or_default()).await?;
        for (key, asked) in asks
            .ledger
            .asked
            .iter_mut()
            .filter(|(_, asked)| asked.result.is_none())
        {
            asked.result = responses.swap_remove(key);
        }
        let once = Once::of(&asks.ledger);
        Ok((asks, once))
    }

    /// Looks a question up before its expression is evaluated: once asked, it is never made again.
    pub fn recall<T: FromAnswer>(&mut self, key: &str) -> Result<Recall<T>, Halt> {
        if self.ledger.unsupported.iter().any(|other| other == key) {
            return unanswered(key, Answer::Unsupported, "is unsupported").map(Recall::Answered);
        }
        let Some(asked) = self.ledger.asked.get_mut(key) else {
            let waits =
                T::MANNER == Manner::Confirm && !(self.open.is_empty() && self.missing.is_empty());
            return Ok(if waits { Recall::Waiting } else { Recall::Due });
        };
        if let Some(result) = &asked.result {
            let words = asked
                .question
                .params
                .get("message")
                .and_then(Value::as_str)
                .unwrap_or(key);
            let answer = match result["action"].as_str() {
                Some("decline") => Some(unanswered(words, Answer::Declined, "was declined")?),
                Some("cancel") => Some(unanswered(words, Answer::Cancelled, "was cancelled")?),
                _ => T::read(&asked.question.params, result, &self.context),
            };
            match answer {
                Some(answer) => return Ok(Recall::Answered(answer)),
                None => asked.result = None,
            }
        }
        let needs = asked.question.needs(self.context.revision());
        Ok(self
            .open_if_supported(key, needs)
            .map_or(Recall::Waiting, Recall::Answered))
    }

    /// Seals a question for this round. Gives its answer when it need not, or cannot, be asked.
    pub fn pose<T: FromAnswer>(
        &mut self,
        key: &str,
        fixed: bool,
        question: T::Question,
    ) -> Result<Option<T>, Halt> {
        let posed = T::pose(question).map_err(|mistake| {
            Halt::error(RpcError::internal(format_args!(
                "the question `{key}`: {mistake}"
            )))
        })?;
        let (mut params, known) = match posed {
            Posed::Known(answer) => return Ok(Some(answer)),
            Posed::Ask(params) => (params, None),
            Posed::Answered(params, result) => {
                let is_valid = T::read(&params, &result, &self.context).is_some();
                (params, is_valid.then_some(result))
            }
        };
        let revision = self.context.revision();
        if known.is_none() && !revision.fit_question(&mut params) {
            return unanswered(
                key,
                Answer::Unsupported,
                &format!("cannot be put in MCP {revision}"),
            )
            .map(Some);
        }
        // Only a form that is the same on every call can have been seen before this one.
        let result = known.or(self
            .unprompted
            .swap_remove(key)
            .filter(|_| fixed && T::MANNER == Manner::Form));
        self.ledger.asked.insert(
            key.to_owned(),
            Asked {
                question: Question {
                    method: T::MANNER.method().to_owned(),
                    params,
                },
                result,
            },
        );
        Ok(match self.recall(key)? {
            Recall::Answered(answer) => Some(answer),
            Recall::Waiting | Recall::Due => None,
        })
    }

    /// Puts the open questions. True when new answers have come; false when none was open.
    pub async fn round(&mut self) -> Result<bool, Halt> {
        let in_rounds =
            self.context.revision().is_stateless() && self.context.0.task.get().is_none();
        if !self.missing.is_empty() {
            let error = RpcError::missing_capabilities(self.missing);
            return Err(if in_rounds {
                Halt::error(error)
            } else {
                error.message.into()
            });
        }
        let open = std::mem::take(&mut self.open);
        if open.is_empty() {
            return Ok(false);
        }
        let questions: IndexMap<_, _> = open
            .iter()
            .map(|key| (key, &self.ledger.asked[key].question))
            .collect();
        if in_rounds {
            let state = self.ledger.seal(&self.context).await.map_err(Halt::error)?;
            let body = Body::default()
                .member("inputRequests", &questions)
                .member("requestState", &state);
            return Err(Halt(Stop::Interim(Ok(
                body.of_type(ResultType::InputRequired)
            ))));
        }
        for key in &open {
            let attempts = self.attempts.entry(key.clone()).or_default();
            *attempts += 1;
            if *attempts > MOST_ATTEMPTS {
                return Err(format!(
                    "The question `{key}` got no valid answer in {MOST_ATTEMPTS} tries"
                )
                .into());
            }
        }
        let context = &self.context;
        let results = try_join_all(questions.into_iter().map(|(key, question)| async move {
            match context.0.task.get() {
                Some(task) => task.ask(context.core(), key, question).await,
                None => ask_now(context, question).await,
            }
        }));
        for (key, result) in open.iter().zip(results.await?) {
            self.ledger.asked[key].result = Some(result);
        }
        Ok(true)
    }

    /// Gives what stands for the answer when the client cannot be asked and the call can do without.
    fn open_if_supported<T: FromAnswer>(&mut self, key: &str, needs: Capabilities) -> Option<T> {
        let missing = needs.without(self.context.0.preamble.capabilities);
        if missing.is_empty() {
            self.open.push(key.to_owned());
            return None;
        }
        // What the client was not shown must not be answerable in a later round.
        self.ledger.asked.shift_remove(key);
        let stand_in = T::without_answer(Answer::Unsupported);
        match stand_in {
            Some(_) => self.ledger.unsupported.push(key.to_owned()),
            None => self.missing = self.missing.and(missing),
        }
        stand_in
    }
}

fn unanswered<T: FromAnswer>(
    question: &str,
    why: Answer<()>,
    what_happened: &str,
) -> Result<T, Halt> {
    T::without_answer(why).ok_or_else(|| {
        format!("The question \"{question}\" {what_happened}, so the call went no further").into()
    })
}
