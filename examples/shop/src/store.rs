use async_trait::async_trait;
use sqlx::SqlitePool;

use crate::Order;

#[cfg_attr(test, compono::double)]
#[async_trait]
pub trait Orders: Send + Sync {
    async fn save(&self, order: &Order, cents: u64) -> anyhow::Result<()>;
    async fn paid_for(&self, id: i64) -> anyhow::Result<Option<u64>>;
}

pub struct SqliteOrders(pub SqlitePool);

#[async_trait]
impl Orders for SqliteOrders {
    async fn save(&self, order: &Order, cents: u64) -> anyhow::Result<()> {
        let insert = sqlx::query("INSERT INTO orders VALUES (?, ?, ?)");
        insert.bind(order.id).bind(order.email.as_str()).bind(i64::try_from(cents)?).execute(&self.0).await?;
        Ok(())
    }

    async fn paid_for(&self, id: i64) -> anyhow::Result<Option<u64>> {
        Ok(sqlx::query_scalar("SELECT cents FROM orders WHERE id = ?").bind(id).fetch_optional(&self.0).await?)
    }
}
