using Server;
using Server.Engines.Spawners;
using Server.Mobiles;
using Server.Multis;
using Server.Regions;
using static Swb.Testing.Harness;
using static Swb.Tests.TestServer;

namespace Swb.Tests;

internal sealed partial class PluginTests
{
    public void ASnapshotSaysWhatEachEntryOfASpawnerIs()
    {
        Boot();
        var area = new Rectangle3D(new(3, 4, 20), new(1, 2, 0));
        var first = new BaseSpawner { Count = 2, SpawnBounds = area };
        first.Entries.AddRange([new("Dolphin"), new("Orc", 1, "Name Alice CanSwim true"), new("Ork"), new("Orc", 0)]);
        first.Entries[1].Spawned.Add(new Orc { CanSwim = true });
        var second = new RegionSpawner { Running = false, SpawnRegion = new Region { Area = [area, area] } };
        second.Entries.AddRange([new("Dolphin"), new("Orc")]);
        second.Entries[0].Spawned.Add(new Dolphin { CanSwim = true, CantWalk = true });
        server.Map.Place(first, second, new RegionSpawner { Location = Square, SpawnBounds = area });
        TakeSnapshot();
        Has("'count':2,'bounds':[[1,2,0,3,4,20]],'entries':[{'name':'Dolphin','is':'swimmer'}," +
            "{'name':'Orc','is':'both'},{'name':'Ork','is':'unknown'}]}");
        Contains(Has("'stopped':true,'bounds':[[1,2,0,3,4,20],[1,2,0,3,4,20]]"), "{'name':'Orc','is':'creature'}");
        Has("'bounds':[[100,130,0,101,131,1]],'entries':[]}");
    }

    public void ASnapshotSaysWhomAHouseKeepsOutAndHasOnlyPartsThatTheClientLacks()
    {
        Boot();
        var house = new BaseHouse { ItemID = 100, Location = Square, Components = MultiData.Cottage };
        server.Map.Place(house);
        server.Map.Regions.Add(new HouseRegion { House = house, Area = [new(new(1, 2, -128), new(3, 4, 128))] });
        TakeSnapshot();
        Has("'class':'BaseHouse','at':[100,130,0],'id':100,'private':[[1,2,3,4]]}");
        Contains(snapshot[0], "'staticsPatches':false,'longMultiParts':false");
        (house.Public, house.Components) = (true, Hut);
        TakeSnapshot();
        Has("'id':100,'parts':[[1,-1,0,0],[7,0,1,7]]}");
        house.IsAosRules = false;
        TakeSnapshot();
        Has("]],'noSpawns':[[1,2,3,4]]}");
    }

    public void ACreatureThatGivesUpIsStuck()
    {
        Boot();
        orc.AIObject.HasGivenUp = true;
        Pursue(orc, Upstairs, seconds: 2);
        Contains(server.Command("Swb", "stuck"), "creatures were stuck: 0.");
        orc.AIObject.HasGivenUp = false;
        Pass(seconds: 15);
        orc.AIObject.HasGivenUp = true;
        Pass(seconds: 5);
        Contains(server.Command("Swb", "stuck"), "creatures were stuck: 1.\nOnce");
    }
}
