//! The tables agree with the totals that the methodology publishes.

use ars_registry::{Archetype, CheckId, Layer, Rubric, Status};

#[test]
fn each_layer_has_the_published_checks_and_points() {
    // Base checks and their points, bonus checks and their points, checks not probed.
    let published = [
        (Layer::Discovery, (10, 21), (7, 14), 6),
        (Layer::Access, (37, 54), (8, 14), 7),
        (Layer::Usability, (24, 41), (37, 68), 12),
        (Layer::Payments, (0, 0), (6, 16), 1),
    ];
    let rubric = Rubric::ARS_3_2_0;
    assert_eq!(rubric.checks().len(), 129);
    for (layer, base, bonus, unprobed) in published {
        let checks = || rubric.checks().iter().filter(|check| check.layer == layer);
        let total = |bonus| {
            let kind = checks().filter(|check| check.bonus == bonus);
            kind.fold((0, 0), |(count, points), check| (count + 1, points + check.points))
        };
        assert_eq!((total(false), total(true)), (base, bonus), "{layer}");
        assert_eq!(checks().filter(|check| !rubric.measures(check.id)).count(), unprobed);
    }
}

#[test]
fn the_extended_rubric_keeps_the_points_and_measures_all_but_four() {
    let worth = |rubric: Rubric| rubric.checks().iter().map(|c| (c.id, c.layer, c.points, c.bonus));
    assert!(worth(Rubric::EXTENDED).eq(worth(Rubric::ARS_3_2_0)));
    let measured = worth(Rubric::EXTENDED).filter(|(id, ..)| Rubric::EXTENDED.measures(*id));
    assert_eq!(measured.count(), 125);
}

#[test]
fn a_rubric_inherits_what_it_does_not_change() {
    let (base, extended) = (Rubric::ARS_3_2_0, Rubric::EXTENDED);
    let rules = |id| [base, extended].map(|rubric| rubric.check(id).unwrap().rule);
    assert_eq!(rules(CheckId::CONTENT_NO_JS), ["usual", "strict"]);
    assert_eq!(rules(CheckId::MCP_SSRF_GUARD), ["unprobed", "unprobed"]);
    assert_eq!([base, extended].map(|rubric| rubric.fetching().mcp_views), [0, 3]);
    assert_eq!(extended.fetching().brand_service_ms, base.fetching().brand_service_ms);
}

#[test]
fn every_id_round_trips_and_finds_its_own_row() {
    for rubric in Rubric::ALL {
        for check in rubric.checks() {
            assert_eq!(check.id.to_string().parse(), Ok(check.id));
            assert_eq!(rubric.check(check.id), Some(check));
        }
    }
}

#[test]
fn an_id_from_a_later_release_parses_but_has_no_row() {
    let later: CheckId = "mcp-server-card".parse().unwrap();
    assert_eq!(Rubric::default().check(later), None);
    assert!(!Rubric::default().measures(later));
}

#[test]
fn an_id_holds_only_id_characters() {
    for text in ["", "-a", "a b", "A", "é", "a\0", "../a", "<b>", &"a".repeat(64)] {
        assert!(text.parse::<CheckId>().is_err(), "{text:?}");
    }
    assert!("a".repeat(63).parse::<CheckId>().is_ok());
}

#[test]
fn names_are_read_in_any_case_and_an_error_lists_them() {
    assert_eq!("PASS".parse(), Ok(Status::Pass));
    assert_eq!("Extended".parse(), Ok(Rubric::EXTENDED));
    assert_eq!("ars-3.2.0+extended.1".parse(), Ok(Rubric::EXTENDED));
    let error = "shop".parse::<Archetype>().unwrap_err();
    assert_eq!(error.to_string(), "expected one of: api, docs, ecommerce, content");
}
