//! Fifty tests that share one server. Where PostgreSQL is not installed, they are skipped.

mod fixtures;

use chrono::{DateTime, Utc};
use compono::compose;
use fixtures::Database;

macro_rules! tests {
    ($($name:ident)*) => {
        #[compose]
        $(#[case::$name(1)])*
        #[tokio::test]
        async fn each_has_its_own_database(
            #[case] id: i64,
            #[fixture] database: &Database,
            email: String,
            at: DateTime<Utc>,
        ) -> sqlx::Result<()> {
            sqlx::query("INSERT INTO orders VALUES ($1, $2, 0)").bind(id).bind(&email).execute(&database.pool).await?;

            let select = sqlx::query_as::<_, (String, DateTime<Utc>)>("SELECT email, $1 FROM orders").bind(at);
            assert_eq!(select.fetch_all(&database.pool).await?, [(email, at)]);
            Ok(())
        }
    };
}

tests! {
    a0 a1 a2 a3 a4 a5 a6 a7 a8 a9 b0 b1 b2 b3 b4 b5 b6 b7 b8 b9 c0 c1 c2 c3 c4 c5 c6 c7 c8 c9
    d0 d1 d2 d3 d4 d5 d6 d7 d8 d9 e0 e1 e2 e3 e4 e5 e6 e7 e8 e9
}
