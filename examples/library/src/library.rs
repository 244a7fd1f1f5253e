//! The handlers.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use mcpwright::PromptResult;
use mcpwright::prelude::*;

use crate::contract::*;

pub struct Library(Mutex<BTreeMap<u64, Book>>);

impl Library {
    pub fn stocked() -> Self {
        let books = [
            Book::new(1, "Middlemarch", Genre::Fiction),
            Book::new(2, "On the Origin of Species", Genre::Science),
            Book::new(3, "The Histories", Genre::History),
        ];
        Self(Mutex::new(books.map(|book| (book.id, book)).into()))
    }

    fn books(&self) -> MutexGuard<'_, BTreeMap<u64, Book>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn no_such_book(id: u64) -> ToolError {
    ToolError::new(format!("There is no book {id}."))
}

impl Handlers for Library {
    async fn search_books(
        &self,
        input: SearchBooksInput,
        _: Context,
    ) -> Result<SearchBooksOutput, ToolError> {
        let query = input.query.to_lowercase();
        let is_wanted = |book: &&Book| {
            book.title.to_lowercase().contains(&query)
                && input.genre.is_none_or(|genre| genre == book.genre)
        };
        let books = self
            .books()
            .values()
            .filter(is_wanted)
            .take(input.limit as usize)
            .cloned()
            .collect();
        Ok(SearchBooksOutput { books })
    }

    async fn lend_book(&self, input: LendBookInput, _: Context) -> Result<Book, ToolError> {
        let mut books = self.books();
        let book = books
            .get_mut(&input.id)
            .ok_or_else(|| no_such_book(input.id))?;
        if let Some(borrower) = &book.borrower {
            return Err(ToolError::new(format!("{borrower} has {}.", book.title)));
        }
        book.borrower = Some(input.borrower);
        Ok(book.clone())
    }

    async fn remove_book_approval_question(
        &self,
        input: &RemoveBookInput,
        _: &Context,
    ) -> Result<Confirm, ToolError> {
        let books = self.books();
        let book = books.get(&input.id).ok_or_else(|| no_such_book(input.id))?;
        Ok(Confirm::new(format!("Remove {} for good?", book.title)))
    }

    async fn remove_book(
        &self,
        input: RemoveBookInput,
        _: Confirmed,
        _: Context,
    ) -> Result<ToolResult, ToolError> {
        let book = self
            .books()
            .remove(&input.id)
            .ok_or_else(|| no_such_book(input.id))?;
        Ok(format!("Removed {}.", book.title).into())
    }

    async fn book_resource(
        &self,
        input: BookResourceInput,
        _: Context,
    ) -> Result<Vec<ResourceContents>, ToolError> {
        let books = self.books();
        let book = input.id.parse().ok().and_then(|id| books.get(&id));
        book.into_iter().map(ResourceContents::json).collect()
    }

    async fn recommend_prompt(
        &self,
        input: RecommendPromptInput,
        _: Context,
    ) -> Result<PromptResult, ToolError> {
        let books = self.books();
        let on_shelf = books.values().filter(|book| book.borrower.is_none());
        let titles: Vec<_> = on_shelf
            .map(|book| format!("- {} ({})", book.title, book.genre))
            .collect();
        Ok(format!(
            "Recommend one of these to a reader who wants {}:\n{}",
            input.mood,
            titles.join("\n")
        )
        .into())
    }
}
