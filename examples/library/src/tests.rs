use mcpwright::json;
use mcpwright::testing::{Client, Scripted, block_on};

use crate::contract::{Book, SearchBooksOutput};
use crate::server;

#[test]
fn a_book_that_is_found_can_be_lent_once() {
    block_on(async {
        let client = Client::new(server()).await;
        let found = client
            .call(
                "search_books",
                json!({ "query": "the", "genre": "science" }),
            )
            .await
            .unwrap();
        let id = found.structured::<SearchBooksOutput>().books[0].id;

        let loan = json!({ "id": id, "borrower": "Ada" });
        let lent: Book = client
            .call("lend_book", loan.clone())
            .await
            .unwrap()
            .structured();
        assert_eq!(lent.borrower.as_deref(), Some("Ada"));
        assert_eq!(
            client.call("lend_book", loan).await.unwrap().text(),
            "Ada has On the Origin of Species."
        );

        let prompt = client
            .prompt("recommend", json!({ "mood": "a saga" }))
            .await
            .unwrap()
            .to_string();
        assert!(prompt.contains("Middlemarch") && !prompt.contains("Species"));
    });
}

#[test]
fn the_contract_is_enforced_before_a_handler_runs() {
    block_on(async {
        let client = Client::new(server()).await;
        let result = client
            .call("search_books", json!({ "query": "", "limit": 500 }))
            .await
            .unwrap();
        assert!(result.is_error() && result.text().contains("/limit"));
    });
}

#[test]
fn a_book_is_removed_only_once_the_user_confirms() {
    block_on(async {
        let client = Client::new(server()).await;
        for (answer, is_kept) in [(Scripted::decline(), true), (Scripted::accept(), false)] {
            client
                .script([answer])
                .call("remove_book", json!({ "id": 1 }))
                .await
                .unwrap();
            assert_eq!(client.read("library://books/1").await.is_ok(), is_kept);
        }
    });
}
