use async_trait::async_trait;

#[cfg_attr(test, compono::double)]
#[async_trait]
pub trait Stock: Send + Sync {
    async fn is_sold_out(&self, sku: &str) -> anyhow::Result<bool>;
}

/// Asks the warehouse's HTTP service.
pub struct Warehouse {
    url: String,
    client: reqwest::Client,
}

impl Warehouse {
    pub fn new(url: &str) -> reqwest::Result<Warehouse> {
        Ok(Warehouse { url: url.to_owned(), client: reqwest::Client::builder().no_proxy().build()? })
    }
}

#[async_trait]
impl Stock for Warehouse {
    async fn is_sold_out(&self, sku: &str) -> anyhow::Result<bool> {
        let response = self.client.get(format!("{}/stock/{sku}", self.url)).send().await?;
        Ok(response.error_for_status()?.text().await?.parse::<u32>()? == 0)
    }
}
