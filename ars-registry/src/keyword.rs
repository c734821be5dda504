//! The closed sets of words that scorecards use.

/// Declares an enum whose variants are written as one word each, and read in any case.
macro_rules! keywords {
    (
        $(#[$meta:meta])*
        $type:ident { $($(#[$variant_meta:meta])* $variant:ident = $word:literal,)+ }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
        pub enum $type {
            $(
                $(#[$variant_meta])*
                #[cfg_attr(feature = "schemars", schemars(rename = $word))]
                $variant,
            )+
        }

        impl $type {
            /// Every value, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The word that stands for this value in text and JSON.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl core::str::FromStr for $type {
            type Err = crate::ParseError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let found = Self::ALL.iter().find(|it| it.as_str().eq_ignore_ascii_case(text));
                found.copied().ok_or(crate::ParseError(crate::parse::Expected::OneOf(&[$($word),+])))
            }
        }

        crate::parse::written_as!($type, as_str);
    };
}

pub(crate) use keywords;

keywords! {
    /// What a scan found for one check.
    Status {
        /// The evidence was seen. The check earns all its points.
        Pass = "pass",
        /// The evidence is missing. The check earns nothing.
        Warn = "warn",
        /// The evidence is wrong in a way that stops an agent. It scores as a warning does.
        Fail = "fail",
        /// There is nothing to judge, so the check is left out of the score.
        Na = "na",
        /// The scan could not tell, so the check is left out of the score.
        Skip = "skip",
    }
}

impl Status {
    /// Whether the check was measured: pass, warn or fail.
    pub const fn is_verdict(self) -> bool {
        matches!(self, Self::Pass | Self::Warn | Self::Fail)
    }

    /// Whether there is something to fix: warn or fail.
    pub const fn is_problem(self) -> bool {
        matches!(self, Self::Warn | Self::Fail)
    }
}

keywords! {
    /// One of the four groups of checks.
    Layer {
        /// Can an agent find the product?
        Discovery = "discovery",
        /// Can it read the product's pages and documents?
        Access = "access",
        /// Can it sign in and call the product?
        Usability = "usability",
        /// Can it pay?
        Payments = "payments",
    }
}

keywords! {
    /// The kind of site, which sets the weight of each layer.
    Archetype {
        /// An API or a developer tool.
        Api = "api",
        /// Documentation or a knowledge base.
        Docs = "docs",
        /// A shop.
        Ecommerce = "ecommerce",
        /// A blog, news or other media.
        Content = "content",
    }
}

keywords! {
    /// The kind of evidence that decides a check.
    Measurement {
        /// The scan tried the thing out.
        Live = "live",
        /// The scan saw that the thing exists.
        Presence = "presence",
        /// A file in a folder says so, and nothing was tried.
        Declared = "declared",
        /// The scan read the thing and judged its content.
        Content = "content",
    }
}
