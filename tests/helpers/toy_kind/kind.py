"""A kind that kemsoc has never heard of: it masks a block with a key. Its family is here too."""

from kemsoc.firmware.kinds.description import Buffer, Coins, Command, Kind, Operation

MASKING = Kind(
    module=__name__,
    phrase="a mask",
    place=99,
    sizes=("key", "block"),
    own_buffers={
        "key": Buffer("key", is_secret=True),
        "block": Buffer("block"),
        "masked": Buffer("masked block", lambda scheme: scheme.sizes["block"]),
    },
    operations={"mask": Operation("toy_mask", ("masked",), ("block", "key"))},
    commands=lambda _: [Command(0x70, ("mask",), Coins.GIVEN)],
    has_records=False,
    shares_code=True,
)
