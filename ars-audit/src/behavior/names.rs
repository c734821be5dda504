//! What a subcommand does, as far as its name and its summary tell.

use crate::help::Entry;
use crate::words::{Words, is_one_of};

/// The standard's list of names that an agent can guess.
pub(super) const STANDARD: &str = "add apply archive audit auth block bookmark build clean \
    completions config create delete deploy describe diff doctor events exec explain fetch find \
    follow get help history info init inspect install list login logout logs ls mute publish pull \
    push remove reply restart rm rollback run scale schema search serve set show skill start \
    status stop subscribe sync test unarchive unblock unfollow uninstall unmute unsubscribe \
    update update-self upgrade version view watch";

/// The standard's verbs, then common ones that it lacks.
const VERBS: &str = "add audit build create delete deploy describe destroy edit emit export fetch \
    generate get import init install list ls make new publish pull push remove rm run search serve \
    set show start status stop test update upgrade view \
    apply cancel check clean clear clone close connect convert copy diff disable disconnect \
    download enable exec find inspect link load lock login logout merge move open prune purge \
    refresh rename reset restart restore save sync uninstall unlink unlock unset upload use \
    validate verify watch";

const DESTROYS: &str = "delete del remove rm rmi rmdir destroy purge wipe reset drop clean cleanup \
    clear prune uninstall unpublish forget erase nuke truncate discard";
const READS: &str = "list ls get show query find search view describe inspect info status cat \
    log logs history diff print display";
const WRITES: &str = "create add update set put new init install upgrade edit insert import \
    publish push upload write apply deploy rename move mv format fmt";
const SHOWS: &str = "show display print list get return retrieve output view";

/// Whether a word is one of the verbs, as a summary may write it: "remove" or "removes".
fn is_form_of(word: &str, verbs: &str) -> bool {
    let stems = [Some(word), word.strip_suffix('s'), word.strip_suffix("es")];
    stems.into_iter().flatten().any(|stem| is_one_of(stem, verbs))
}

/// Whether a word looks like "users", and not like "status" or "details".
fn is_plural(word: &str) -> bool {
    word.len() >= 4
        && word.ends_with('s')
        && !["ss", "us", "is", "alias", "details", "contents"].iter().any(|it| word.ends_with(it))
}

impl Entry {
    /// `help` and `completions`, which the parser provides.
    pub(super) fn is_built_in(&self) -> bool {
        is_one_of(&self.name, "help completions completion complete")
    }

    /// Whether any part of a name such as `add-column` or `db:drop` is in the list.
    fn has_part(&self, list: &str) -> bool {
        Words::new(&self.name).iter().any(|part| is_one_of(part, list))
    }

    /// The word of the name that says what is done: `list` in `list-users` and in `user:list`.
    fn action(&self) -> &str {
        let last = self.name.rsplit(':').next().unwrap_or_default();
        last.split(['-', '_']).next().unwrap_or_default()
    }

    /// Whether the summary opens with one of the verbs, perhaps after an adverb or a tag: `[Beta]`.
    fn summary_opens_with(&self, verbs: &str) -> bool {
        let untagged = self.summary.strip_prefix('[').and_then(|it| Some(it.split_once(']')?.1));
        let summary = Words::new(untagged.unwrap_or(&self.summary));
        let mut words = summary.iter().skip_while(|it| it.ends_with("ly") && *it != "apply");
        words.next().is_some_and(|first| is_form_of(first, verbs))
    }

    pub(super) fn is_verb(&self) -> bool {
        is_one_of(self.action(), VERBS)
    }

    /// Verbs are too many to list, so it takes a sign of a noun: a plural, or a group's summary.
    pub(super) fn is_noun(&self) -> bool {
        !self.is_verb() && (is_plural(self.action()) || self.may_be_group())
    }

    pub(super) fn is_destructive(&self) -> bool {
        // These remove a setting or a session, which the opposite command brings back.
        const REVERSIBLE: &str = "logout unset unlink unpin unalias untag deactivate disable";
        let is_named = self.has_part(DESTROYS) || self.name.starts_with("force-");
        let is_described = self.summary_opens_with(DESTROYS)
            && !self.summary_opens_with("clear reset clean")
            && !self.has_part(REVERSIBLE);
        is_named && !self.summary_opens_with(SHOWS) || is_described
    }

    /// Whether harm could come of it if it took no notice of `--help`.
    pub(super) fn is_risky(&self) -> bool {
        self.is_destructive() || self.has_part(DESTROYS) || self.has_part("kill shutdown reboot")
    }

    /// Whether its name says that it reads.
    pub(super) fn reads(&self) -> bool {
        is_one_of(self.action(), READS) && !self.is_destructive()
    }

    /// Whether its name says that it only examines something.
    pub(super) fn examines(&self) -> bool {
        self.reads() || is_one_of(self.action(), "check validate verify lint") && !self.writes()
    }

    /// Whether its name says that it writes.
    pub(super) fn writes(&self) -> bool {
        !self.reads() && (self.has_part(DESTROYS) || is_one_of(self.action(), WRITES))
    }

    pub(super) fn is_said_to_read(&self) -> bool {
        self.summary_opens_with(READS) || self.summary_opens_with(SHOWS)
    }

    pub(super) fn is_said_to_write(&self) -> bool {
        self.is_destructive() || self.summary_opens_with(WRITES)
    }

    /// Whether it is the kind of command that works on a document.
    pub(super) fn may_take_input(&self) -> bool {
        const NAMES: &str =
            "process parse convert transform analyze validate format fmt lint audit check";
        is_one_of(self.action(), NAMES)
    }

    pub(super) fn runs_long(&self) -> bool {
        const NAMES: &str = "serve server daemon watch tail monitor follow run start stream mount";
        let starts_service = self.summary_opens_with("start run launch")
            && Words::new(&self.summary).has("server|daemon");
        is_one_of(&self.name, NAMES)
            || starts_service
            || Words::new(&self.summary).has("long running")
            || self.summary_opens_with("serve watch stream monitor")
    }

    pub(super) fn lists(&self) -> bool {
        let last = self.name.rsplit(':').next().unwrap_or_default();
        let finds_one = self.summary_opens_with(SHOWS) && !self.summary_promises_many()
            || self.summary_opens_with("locate");
        is_one_of(self.action(), "list ls search query")
            || self.action() == "find" && !finds_one
            || self.summary_opens_with("list search")
            || (is_one_of(last, "show get") || is_plural(last)) && self.summary_promises_many()
    }

    /// "Show all users" and "Get pods" do. "Show details of a user" does not.
    fn summary_promises_many(&self) -> bool {
        let summary = Words::new(&self.summary);
        let object = summary.iter().skip(1).take_while(|it| !is_one_of(it, "for about from in by"));
        let object: Vec<_> = object.collect();
        self.summary_opens_with(SHOWS)
            && (object.iter().any(|word| is_one_of(word, "list lists all many"))
                || !object.contains(&"of") && object.iter().any(|word| is_plural(word)))
    }

    /// Whether an audit looks at the flags of such a command.
    pub(super) fn is_audited(&self) -> bool {
        self.is_destructive() || self.lists() || self.runs_long() || self.may_take_input()
    }

    /// Whether it is listed like a group of further commands.
    pub(super) fn may_be_group(&self) -> bool {
        self.is_topic
            || self.summary_opens_with("manage")
            || Words::new(&self.summary).has("commands|subcommands")
    }
}
