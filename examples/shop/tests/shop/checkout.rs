use std::sync::Arc;

use compono::logs::Level;
use compono::{Logs, compose};
use shop::{Checkout, Order, Orders};

use crate::GatewayDouble;
use crate::fixtures::Database;
use crate::profiles::wired;

#[compose(profile = wired)]
#[tokio::test]
async fn charges_the_card_and_stores_the_order(
    #[fixture] _: &Database,
    gateway: GatewayDouble,
    orders: Arc<dyn Orders>,
    checkout: Checkout,
    order: Order,
) -> anyhow::Result<()> {
    let cents = checkout.place(&order).await?;

    gateway.verify().charge().when(|card, charged| *card == order.card && *charged == cents).once();
    assert_eq!(orders.paid_for(order.id).await?, Some(cents));
    Ok(())
}

#[compose(profile = wired)]
#[tokio::test]
async fn charges_nothing_for_what_is_sold_out(
    #[fixture] _: &Database,
    gateway: GatewayDouble,
    checkout: Checkout,
    #[set(lines[0].sku = "unicorn")] order: Order,
    logs: Logs,
) {
    assert_eq!(checkout.place(&order).await.unwrap_err().to_string(), "unicorn is sold out");
    gateway.verify().charge().never();
    logs.verify().level(Level::WARN).containing("sold out").field("order_id", order.id).once();
}
