//! The conventional names, and the text that each gets.

use std::net::Ipv4Addr;

use fake::faker::{address, company, currency, filesystem, internet, job, lorem, name};

use super::draw;
use crate::Generate;
use crate::compose::Node;
use crate::seed::{Key, hash};
use crate::values::strings::random_text;

/// What a convention draws from.
struct FieldContext<'a> {
    /// The same for each field that is about one person.
    person: Key,
    key: Key,
    node: &'a Node<'a>,
}

impl FieldContext<'_> {
    fn first_name(&self) -> String {
        draw(&name::en::FirstName(), self.person)
    }

    fn last_name(&self) -> String {
        draw(&name::en::LastName(), self.person.inverted())
    }

    fn full_name(&self) -> String {
        format!("{} {}", self.first_name(), self.last_name())
    }

    /// With a suffix, since addresses and user names must be unique and names are not.
    fn user_name(&self, separator: char) -> String {
        let plain = |name: String| name.to_ascii_lowercase().replace(|c: char| !c.is_ascii_lowercase(), "");
        format!(
            "{}{separator}{}{separator}{}",
            plain(self.first_name()),
            plain(self.last_name()),
            random_text(self.key, 8)
        )
    }

    /// 555-0100 to 555-0199 are reserved for fiction in each North American area.
    fn phone(&self) -> String {
        let [first, second, third, line] =
            [(0, 8), (1, 9), (2, 8), (3, 100)].map(|(at, count)| self.key.nth(at).below(count));
        format!("+1-{}{second}{}-555-01{line:02}", first + 2, third + 2)
    }

    fn domain(&self) -> String {
        format!("{}.example.com", random_text(self.key, 12))
    }

    fn street_address(&self) -> String {
        let (number, street): (String, String) =
            (draw(&address::en::BuildingNumber(), self.key), draw(&address::en::StreetName(), self.key.inverted()));
        format!("{number} {street}")
    }
}

/// Its names, whether it also applies after a prefix as in `billing_city`, and how it is made.
type Convention = (&'static [&'static str], bool, fn(&FieldContext<'_>) -> String);

const CONVENTIONS: &[Convention] = &[
    (&["first_name", "firstname", "given_name"], true, |s| s.first_name()),
    (&["last_name", "lastname", "family_name", "surname"], true, |s| s.last_name()),
    (&["full_name", "display_name"], true, |s| s.full_name()),
    (&["name"], false, |s| s.full_name()),
    (&["email_address", "email"], true, |s| s.user_name('.') + "@example.com"),
    (&["username", "user_name", "login"], false, |s| s.user_name('_')),
    (&["password"], true, |s| draw(&internet::en::Password(16..24), s.key)),
    (&["phone_number", "phone", "mobile", "telephone"], true, |s| s.phone()),
    (&["ip_address", "ip"], true, |s| Ipv4Addr::__make(s.node).to_string()),
    (&["street_address", "billing_address", "shipping_address"], true, |s| s.street_address()),
    (&["address"], false, |s| s.street_address()),
    (&["street"], true, |s| draw(&address::en::StreetName(), s.key)),
    (&["city", "town"], true, |s| draw(&address::en::CityName(), s.key)),
    (&["state", "province"], false, |s| draw(&address::en::StateName(), s.key)),
    (&["country_code"], true, |s| draw(&address::en::CountryCode(), s.key)),
    (&["country"], true, |s| draw(&address::en::CountryName(), s.key)),
    (&["postal_code", "postcode", "zip_code", "zip"], true, |s| draw(&address::en::PostCode(), s.key)),
    (&["time_zone", "timezone"], true, |s| draw(&address::en::TimeZone(), s.key)),
    (&["company_name", "company", "organization"], true, |s| draw(&company::en::CompanyName(), s.key)),
    (&["industry"], true, |s| draw(&company::en::Industry(), s.key)),
    (&["job_title", "profession"], true, |s| draw(&job::en::Title(), s.key)),
    (&["url", "website", "homepage"], true, |s| format!("https://{}/", s.domain())),
    (&["domain", "hostname", "host"], true, |s| s.domain()),
    (&["user_agent"], true, |s| draw(&internet::en::UserAgent(), s.key)),
    (&["currency_code", "currency"], true, |s| draw(&currency::en::CurrencyCode(), s.key)),
    (&["file_name", "filename"], true, |s| draw(&filesystem::en::FileName(), s.key)),
    (&["mime_type", "content_type"], true, |s| draw(&filesystem::en::MimeType(), s.key)),
    (&["title", "subject"], false, |s| draw(&lorem::en::Sentence(3..6), s.key)),
    (&["description", "summary", "comment", "bio"], true, |s| draw(&lorem::en::Sentence(8..16), s.key)),
];

/// The text for a field of this name, inside the value that has `owner_key`.
pub(super) fn text(name: &str, owner_key: Key, node: &Node<'_>) -> Option<String> {
    for (names, takes_prefix, make) in CONVENTIONS {
        for known in *names {
            // `manager_email` and `manager_first_name` are of another person than `email` is.
            if let Some(prefix) = name.strip_suffix(known)
                && (prefix.is_empty() || *takes_prefix && prefix.ends_with('_'))
            {
                return Some(make(&FieldContext { person: owner_key.child(hash::text(prefix)), key: node.key, node }));
            }
        }
    }
    None
}

pub(super) fn names() -> String {
    CONVENTIONS.iter().flat_map(|convention| convention.0).copied().collect::<Vec<_>>().join(", ")
}
