//! One PostgreSQL server for the whole run, and a database for each.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use compono::{BoxError, Fixture, Fixtures, scope};
use serde::{Deserialize, Serialize};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgPool};
use tempfile::TempDir;

const NOBODY: u32 = 65534;

/// It holds no pool. A connection belongs to the runtime that opened it, which for a test ends with that test.
#[derive(Serialize, Deserialize)]
pub struct Server {
    programs: PathBuf,
    /// The server's data and its socket, so that no port is needed.
    folder: PathBuf,
    /// Only the original has it, and so removes the folder.
    #[serde(skip)]
    _removal: Option<TempDir>,
}

impl Fixture for Server {
    type Scope = scope::Run;

    async fn set_up(_: &Fixtures) -> Result<Self, BoxError> {
        let programs = installed_programs().ok_or_else(|| compono::skip("PostgreSQL is not installed"))?;
        let folder = TempDir::with_prefix("shop-postgres-")?;
        let server = Server { programs, folder: folder.path().to_owned(), _removal: Some(folder) };
        // PostgreSQL refuses to run as root.
        if server.folder.metadata()?.uid() == 0 {
            std::os::unix::fs::chown(&server.folder, Some(NOBODY), None)?;
        }
        server.run("initdb", &["--username=postgres", "--auth=trust", "--no-sync", "--no-locale"])?;
        let options = format!("-F -p 5432 -h '' -N 200 -k '{}'", server.folder.display());
        server.run("pg_ctl", &["start", "--wait", "--log=log", "--options", &options])?;
        Ok(server)
    }

    async fn tear_down(&self) -> Result<(), BoxError> {
        self.run("pg_ctl", &["stop", "--wait", "--mode=immediate"])
    }
}

fn installed_programs() -> Option<PathBuf> {
    let folder = String::from_utf8(Command::new("pg_config").arg("--bindir").output().ok()?.stdout).ok()?;
    Some(PathBuf::from(folder.trim())).filter(|folder| folder.join("initdb").exists())
}

impl Server {
    fn run(&self, program: &str, arguments: &[&str]) -> Result<(), BoxError> {
        let (folder, mut command) = (&self.folder, Command::new(self.programs.join(program)));
        command.args(arguments).current_dir(folder).env("PGDATA", folder.join("data")).uid(folder.metadata()?.uid());
        match command.output()? {
            output if output.status.success() => Ok(()),
            output => Err(format!("{program} failed: {}", String::from_utf8_lossy(&output.stderr)).into()),
        }
    }

    fn options(&self, database: &str) -> PgConnectOptions {
        PgConnectOptions::new().socket(&self.folder).port(5432).username("postgres").database(database)
    }

    async fn administer(&self, statement: String) -> Result<(), BoxError> {
        let mut connection = self.options("postgres").connect().await?;
        sqlx::raw_sql(AssertSqlSafe(statement)).execute(&mut connection).await?;
        Ok(connection.close().await?)
    }
}

pub struct Database {
    pub pool: PgPool,
    name: String,
    server: Arc<Server>,
}

impl Fixture for Database {
    type Scope = scope::Test;

    async fn set_up(fixtures: &Fixtures) -> Result<Self, BoxError> {
        let server = fixtures.get::<Server>().await?;
        // Under nextest the tests are processes, and under `cargo test` threads.
        static DATABASES: AtomicU32 = AtomicU32::new(0);
        let name = format!("test_{}_{}", std::process::id(), DATABASES.fetch_add(1, Relaxed));
        server.administer(format!("CREATE DATABASE {name}")).await?;
        let pool = PgPoolOptions::new().max_connections(2).connect_with(server.options(&name)).await?;
        sqlx::migrate!().run(&pool).await?;
        Ok(Database { pool, name, server })
    }

    async fn tear_down(&self) -> Result<(), BoxError> {
        self.pool.close().await;
        self.server.administer(format!("DROP DATABASE {} WITH (FORCE)", self.name)).await
    }
}
