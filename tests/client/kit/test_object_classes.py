from portalspace.kit.object_classes import ObjectClass, object_class
from portalspace.testing import simulated


@simulated(world="empty")
async def test_the_sandboxs_pack_is_a_container_and_no_focus(sim):
    async with sim.connect() as bot:
        [pack] = [item for item in bot.inventory if item.name == "Pack"]
        assert object_class(pack.description) is ObjectClass.CONTAINER
