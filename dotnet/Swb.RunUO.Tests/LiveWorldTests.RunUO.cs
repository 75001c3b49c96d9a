using Server;
using Server.Items;
using Server.Mobiles;
using Server.Multis;
using Server.Regions;
using static Swb.Testing.Harness;
using static Swb.Tests.TestServer;

namespace Swb.Tests;

internal sealed partial class PluginTests
{
    public void ASnapshotHasXmlSpawnersWithoutTheirParametersAndCommands()
    {
        Boot();
        var spawner = new XmlSpawner { Count = 4, Location = Square, m_X = 90, m_Y = 1, m_Width = 20 };
        spawner.SpawnObjects.AddRange(
        [
            new("Orc/name/Alice", 1, new Orc()), new("Ork, 5", 1), new("Dragon", 0), new("SET/hue/5", 1),
            new("#XY,1,2;Dragon", 1),
        ]);
        server.Map.Place(spawner, new XmlSpawner { SpawnObjects = { new("SET,Alice/frozen/true", 1) } });
        TakeSnapshot();
        Equal(Count("spawner"), 1);
        Has("'count':4,'height':'own','inHouses':true,'bounds':[[90,130,-128,111,131,128]]," +
            "'entries':[{'name':'Orc','is':'walker'},{'name':'Ork','is':'unknown'}]}");
    }

    public void ASnapshotHasPremiumAndStockSpawners()
    {
        Boot();
        var premium = new PremiumSpawner { Location = Square, HomeRange = 1, Count = 1, CountA = 2 };
        premium.CreaturesName.Add("Ork Alice");
        premium.SubSpawnerA.Add("Dolphin");
        premium.SubSpawnerB.Add("Dragon");
        premium.m_CreaturesA.Add(new Dolphin { CanSwim = true, CantWalk = true });
#if SERVUO
        var stock = new Spawner { Location = Square, HomeRange = 5, SpawnRange = 2, SpawnObjects = { new("Orc", 1) } };
        const string Place = "'inHouses':true,'bounds':[[95,125,-128,100,130,128]]";
#else
        var stock = new Spawner { Location = Square, HomeRange = 1, SpawnArea = new(7, 0, 4, 0) };
        stock.SpawnNames.Add("Orc");
        const string Place = "'bounds':[[7,129,-128,14,132,128]]";
#endif
        server.Map.Place(premium, stock);
        TakeSnapshot();
        Has("'count':3,'height':'own','inHouses':true,'bounds':[[99,129,-128,102,132,128]]," +
            "'entries':[{'name':'Ork','is':'unknown'},{'name':'Dolphin','is':'swimmer'}]}");
        Has($"'count':0,'height':'own',{Place},'entries':[{{'name':'Orc','is':'creature'}}]}}");
    }

    public void ASnapshotHasTheSpawnsOfRegions()
    {
        Boot();
        Rectangle3D[] area = [new(new(0, 0, 5), new(101, 200, 9))];
        var field = new BaseRegion { Name = "Field", Area = area, GoLocation = Sealed };
        field.SpawnZLevel = SpawnZLevel.Highest;
        field.Spawns.Add(new(new SpawnType(typeof(Orc)), 3, true, Square, 2));
        var group = new SpawnGroup(new SpawnGroupElement(new SpawnType(typeof(Moongate))));
        field.Spawns.Add(new(group, 1, true, default, 0));
        server.Map.Regions.Add(field);
        TakeSnapshot();
        Has("'serial':0,'class':'SpawnEntry','at':[100,130,0],'region':'Field','count':3,'height':'highest'," +
            "'bounds':[[98,128,5,101,133,9]],'entries':[{'name':'Orc','is':'creature'}]}");
        Contains(Has("'at':[86,152,0]"), "'bounds':[[0,0,5,101,200,9]],'entries':[{'name':'Moongate','is':'item'}]}");
    }

    public void EveryHouseInASnapshotIsPrivateAndHasItsParts()
    {
        Boot();
        var house = new BaseHouse { ItemID = 100, Location = Square, Components = Hut, Public = true };
        server.Map.Place(house);
        server.Map.Regions.Add(new HouseRegion { House = house, Area = [new(new(1, 2, -128), new(3, 4, 128))] });
        TakeSnapshot();
        Has("'id':100,'parts':[[1,-1,0,0],[7,0,1,7]],'private':[[1,2,3,4]]}");
        Contains(snapshot[0], IsServUO ? "'rules':'servuo'" : "'rules':'runuo'");
    }
}
