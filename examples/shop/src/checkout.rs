use std::sync::Arc;

use payments::{Declined, Gateway};

use crate::{Order, Orders, Pricer, Stock};

#[derive(Debug, thiserror::Error)]
pub enum CheckoutError {
    #[error("{0} is sold out")]
    SoldOut(String),
    #[error(transparent)]
    Declined(#[from] Declined),
    #[error(transparent)]
    Unavailable(#[from] anyhow::Error),
}

#[cfg_attr(test, derive(compono::Compose))]
pub struct Checkout {
    orders: Arc<dyn Orders>,
    stock: Arc<dyn Stock>,
    gateway: Arc<dyn Gateway>,
    pricer: Pricer,
}

impl Checkout {
    pub fn new(orders: Arc<dyn Orders>, stock: Arc<dyn Stock>, gateway: Arc<dyn Gateway>, pricer: Pricer) -> Checkout {
        Checkout { orders, stock, gateway, pricer }
    }

    /// Charges for the order and saves it. Returns what was charged, in cents.
    pub async fn place(&self, order: &Order) -> Result<u64, CheckoutError> {
        for line in &order.lines {
            if self.stock.is_sold_out(&line.sku).await? {
                tracing::warn!(order_id = order.id, sku = line.sku, "a line is sold out");
                return Err(CheckoutError::SoldOut(line.sku.clone()));
            }
        }
        let cents = self.pricer.price(&order.lines);
        self.gateway.charge(&order.card, cents).await?;
        self.orders.save(order, cents).await?;
        Ok(cents)
    }
}

#[cfg(test)]
mod tests {
    use compono::{Builder, compose};
    use payments::CardToken;

    use super::*;
    use crate::stock::StockDouble;
    use crate::store::OrdersDouble;

    compono::discover!(payments::Gateway);

    fn payments(b: &mut Builder) {
        b.try_register(|c| CardToken::try_from(format!("tok_{}", c.create::<u32>())));
    }

    #[compose(profile = payments)]
    #[tokio::test]
    async fn saves_what_it_charged(orders: OrdersDouble, checkout: Checkout, order: Order) {
        let charged = checkout.place(&order).await.unwrap();
        orders.verify().save().when(|saved, cents| saved.id == order.id && *cents == charged).once();
    }

    #[compose(profile = payments)]
    #[tokio::test]
    async fn saves_nothing_if_the_card_is_declined(
        gateway: GatewayDouble,
        orders: OrdersDouble,
        checkout: Checkout,
        order: Order,
    ) {
        gateway.on().charge().once().returns(Err(Declined));
        orders.on().save().never();
        assert!(matches!(checkout.place(&order).await, Err(CheckoutError::Declined(_))));
    }

    #[compose(profile = payments)]
    #[tokio::test]
    async fn names_the_line_that_is_sold_out(
        stock: StockDouble,
        checkout: Checkout,
        #[set(lines[1].sku = "tea")] order: Order,
    ) {
        stock.on().is_sold_out().with("tea").returns(Ok(true));
        assert_eq!(checkout.place(&order).await.unwrap_err().to_string(), "tea is sold out");
    }
}
