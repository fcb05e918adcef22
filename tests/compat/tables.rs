//! Tables of rows, which refer to each other and so need modules side by side.

macro_rules! answers {
    () => {
        #[test]
        fn answers() {
            use devices::{Device, DeviceId, Sort, TABLE};

            const BIG: Device = TABLE.get("a NAME of more than sixteen bytes").unwrap();
            let (small, old) = (TABLE.get("Tiny").unwrap(), DeviceId::Old.row());
            assert!(TABLE.iter().eq([BIG, small, old]) && TABLE.get("bigg").is_none());
            assert_eq!((DeviceId::of(small), TABLE.position(old), TABLE.at(3)), (DeviceId::Small, 2, None));
            assert_eq!(
                format!("{small:?}"),
                "Device { name: \"small\", other_names: [\"tiny\"], maker: 32902, type: Nic, first: -5, last: 5, \
                 lanes: None, watts: 75.0, serial: 2, mark: ' ', sold: false, note: None, needs: [] }"
            );
            assert_eq!(
                serde_json::to_string(&BIG).unwrap(),
                r#"{"name":"big","other_names":["large","A name of more than sixteen bytes"],"maker":4318,"type":"gpu","first":100,"last":199,"lanes":[8,16],"watts":350.5,"serial":18446744073709551617,"mark":"é","sold":true,"note":"says \"hi\"","needs":["small","small"]}"#
            );
            let covering = [-6, -5, 5, 6, 7, 199, 200].map(|number| TABLE.covering(number));
            assert_eq!(covering, [None, Some(small), Some(small), None, Some(old), Some(BIG), None]);
            assert!(TABLE.by_type(Sort::GPU).eq([BIG, old]) && TABLE.by_type(Sort::Disk).len() == 0);
            assert!(TABLE.by_lanes(16).eq([BIG, old]) && TABLE.by_note("spare").eq([old]));
            assert_eq!(old.needs(), [BIG]);

            assert_eq!((BIG.maker().name(), small.maker().flagship()), ("Green", Some(small)));
            assert_eq!([0x1002, 0x1003].map(|id| makers::TABLE.get(id)), [Some(old.maker()), None]);
            assert!(makers::TABLE.by_flagship(BIG).eq([BIG.maker()]));

            let pair = pairs::TABLE.get(pairs::Bus::Usb, -1, "3.10").unwrap();
            assert_eq!((pair.size(), pair.ratio()), (512, -2e300));
            assert!(pairs::TABLE.get(pairs::Bus::Usb, 1, "3.10").is_none());
        }
    };
}

mod kept {
    mod devices {
        include!("v0_2/devices.rs");
    }
    mod makers {
        include!("v0_2/makers.rs");
    }
    mod pairs {
        include!("v0_2/pairs.rs");
    }
    answers!();
}

mod baked {
    mod devices {
        specbake::include_spec!("tests/compat/v0_2/devices.yml", strict);
    }
    mod makers {
        specbake::include_spec!("tests/compat/v0_2/makers.yml", strict);
    }
    mod pairs {
        specbake::include_spec!("tests/compat/v0_2/pairs.yml", strict);
    }
    answers!();
}
