using System.Text;
using Server;
using Server.Items;
using Server.Mobiles;
using Server.Movement;
using Server.PathAlgorithms;
using static Swb.Testing.Harness;
using static Swb.Tests.TestServer;

namespace Swb.Tests;

internal sealed partial class PluginTests
{
    private const string SettingsFile = "Config/Swb.cfg";
    private const int BootLines = 1, WildPastAPublicHouse = RoundTheRegion;

#if SERVUO
    private const bool IsServUO = true;
#else
    private const bool IsServUO = false;
#endif

    private static string LibraryPath =>
        Directory.GetFiles(PathOf($"swb-native/{8 * IntPtr.Size}")).Single(path => Path.GetExtension(path) != ".sum");

    public void ItReadsNoClientFileAndFollowsTheServersClassOfSteps()
    {
        Directory.Delete(PathOf("Client"), recursive: true);
        Boot();
        Contains(server.Log, IsServUO ? "ServUO's FastMovementImpl; mode on" : "RunUO's MovementImpl; mode on");
        Expect(GetsUpstairs);

        // Only the fast class lets a movable surface stop a creature that crosses obstacles.
        TileData.ItemTable[Crate] = new ItemData(TileFlag.Surface, 10);
        server.Map.Items.Add(new Item { ItemID = Crate, Location = InnDoorway, Movable = true });
        orc.CanMoveOverObstacles = true;
        foreach (var isFast in new[] { true, false })
        {
            Movement.Impl = new FastMovementImpl { Enabled = isFast };
            Server.Timer.RunAll();
            Equal(GetsUpstairs, !isFast);
        }

        Movement.Impl = new Version();
        Server.Timer.RunAll();
        Expect(ServerAnswers);
        Contains(server.LogLines[^1], "steps are taken by Version, whose rules swb does not know");
    }

    public void AShortcutInAMapThatWasNotEditedBeforeIsTakenWithinAMinute()
    {
        var column = server.Map.Tiles.Statics[(13, 16)][1];
        column[2] = [new StaticTile(Wall, 0)];
        Boot();
        Equal(CostPastTheHouse(orc), Straight + 8);
        column[2] = [];
        Pass(seconds: 60);
        Equal(CostPastTheHouse(orc), Straight);
    }

    public void AnInvisibleContainerIsInTheWayOnlyOnRunUO()
    {
        TileData.ItemTable[Crate] = new ItemData(TileFlag.Impassable | TileFlag.Container, 10);
        Boot();
        var chest = new Item { ItemID = Crate, Location = InnDoorway };
        server.Map.Items.Add(chest);
        Expect(!GetsUpstairs);
        chest.Visible = false;
        Equal(GetsUpstairs, IsServUO);
    }

    public void OnServUOAHousesDoorLeavesNoRouteToThoseWithNoAccess()
    {
        Boot();
        var door = new BaseHouseDoor { ItemID = Door, Location = InnDoorway };
        server.Map.Items.Add(door);
        orc.CanOpenDoors = true;
        Equal(GetsUpstairs, !IsServUO);
        orc.IsDeadBondedPet = true;
        Equal(GetsUpstairs, !IsServUO);
        door.Allowed.Add(orc);
        Expect(GetsUpstairs);
    }

    public void APetGoesRoundOthersIfItCanAndPastThemIfNot()
    {
        Boot();
        var pet = new BaseCreature { Location = Square, Controlled = true };
        server.Map.Mobiles.AddRange([new Mobile { Location = InnDoorway }, new Mobile { Location = new(105, 130, 0) }]);
        Equal(CostPastTheHouse(pet), Straight + 8);
        Expect(server.Find(pet, Upstairs)?.Length > 10 && !GetsUpstairs);
    }

    public void ATrialKnowsThatAWildCreatureCannotPassOthers()
    {
        Boot(("mode", "trial"));
        BitmapAStarAlgorithm.Instance.Answer = [.. Enumerable.Repeat(Direction.East, 10)];
        server.Map.Mobiles.Add(new Mobile { Location = new(105, 130, 0) });
        CostPastTheHouse(orc);
        Contains(server.Command("Swb"), "cannot be walked: swb's 0, the server's 1");
    }

#if SERVUO
    public void ASearchFromABarePointIsTheServers()
    {
        Boot();
        Equal(MovementPath.OverrideAlgorithm!.Find(Square, server.Map, Square, Upstairs)?.Length, 1);
        Contains(server.Command("Swb"), "special mover 1");
    }
#endif

    public void TheSettingsAreReadAsPeopleSaveThem()
    {
        Directory.CreateDirectory(PathOf("Config"));
        const string Text = "# A comment\r\n\r\n Range = 50 \r\n@maxDetour=3\r\nswb.partialRoutes=True\r\nmode trial";
        File.WriteAllText(PathOf("Config/SWB.CFG"), Text, Encoding.Unicode);
        Boot();
        Contains(server.LogLines[0], "\"swb.mode trial\", which is not a setting");
        Contains(server.LogLines[1], "range 50, detours up to 19, 20000 expansions, partial routes");
    }

    public void WithOneByteOfTheNativeLibraryChangedTheServerSearches()
    {
        var bytes = File.ReadAllBytes(LibraryPath);
        bytes[bytes.Length / 2]++;
        File.WriteAllBytes(LibraryPath, bytes);
        ExpectOneLineAndTheServersSearch("is damaged");
    }

    public void WithANativeLibraryOfTheOtherWidthTheServerSearches()
    {
        // An ELF file has its width in its fifth byte. A PE file has its processor just after the start of its header.
        var bytes = File.ReadAllBytes(LibraryPath);
        if (bytes[0] == 'M')
        {
            var processor = (ushort)(IntPtr.Size == 8 ? 0x14C : 0x8664);
            BitConverter.GetBytes(processor).CopyTo(bytes, BitConverter.ToInt32(bytes, 0x3C) + 4);
        }
        else
        {
            bytes[4] ^= 3;
        }

        var sum = bytes.Aggregate(0xCBF2_9CE4_8422_2325, (hash, value) => (hash ^ value) * 0x100_0000_01B3);
        File.WriteAllText($"{LibraryPath}.sum", $"{sum:x16}");
        File.WriteAllBytes(LibraryPath, bytes);
        ExpectOneLineAndTheServersSearch($"is not made for this system and a process of {8 * IntPtr.Size} bits");
    }
}
