//! The promises about refunds and rate limits that a page makes.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Policies {
    no_refunds: bool,
    refund_window: bool,
    unlimited: bool,
    rate_limit: bool,
}

impl Policies {
    pub(crate) fn in_lower_case(source: &str) -> Self {
        Self {
            no_refunds: source.contains("no refunds"),
            refund_window: source.contains("30-day money back") || source.contains("14-day refund"),
            unlimited: source.contains("unlimited requests"),
            rate_limit: source.contains("rate limit"),
        }
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            no_refunds: self.no_refunds || other.no_refunds,
            refund_window: self.refund_window || other.refund_window,
            unlimited: self.unlimited || other.unlimited,
            rate_limit: self.rate_limit || other.rate_limit,
        }
    }

    pub(crate) fn clash(self) -> Option<&'static str> {
        let refunds = (self.no_refunds && self.refund_window)
            .then_some("both \"no refunds\" and a refund period");
        refunds.or((self.unlimited && self.rate_limit)
            .then_some("both \"unlimited requests\" and a rate limit"))
    }
}
