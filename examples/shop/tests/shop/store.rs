//! `#[sqlx::test]` supplies the pool, and `#[compose]` the rest.

use chrono::{DateTime, NaiveDate, Utc};
use compono::compose;
use shop::{Order, Orders, SqliteOrders};
use sqlx::SqlitePool;

use crate::profiles::domain;

#[compose(profile = domain)]
#[case::free(0)]
#[case::paid(1250)]
#[sqlx::test]
async fn an_order_is_saved_once(#[keep] pool: SqlitePool, #[case] cents: u64, order: Order) -> anyhow::Result<()> {
    let orders = SqliteOrders(pool);
    orders.save(&order, cents).await?;

    assert_eq!(orders.paid_for(order.id).await?, Some(cents));
    assert!(orders.save(&order, cents).await.is_err());
    Ok(())
}

#[compose]
#[sqlx::test]
async fn dates_survive_the_database(#[keep] pool: SqlitePool, at: DateTime<Utc>, day: NaiveDate) -> sqlx::Result<()> {
    assert_eq!((at, day), sqlx::query_as("SELECT ?, ?").bind(at).bind(day).fetch_one(&pool).await?);
    Ok(())
}
