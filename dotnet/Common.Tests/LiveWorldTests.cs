using System.IO.Compression;
using Server;
using Server.Engines.Help;
using Server.Items;
using Server.Mobiles;
using Server.Regions;
using static Swb.Testing.Harness;
using static Swb.Tests.TestServer;

namespace Swb.Tests;

/// <summary>Snapshots and stuck places. JSON is written here with single quotes.</summary>
internal sealed partial class PluginTests
{
    private const string SnapshotFile = "swb-live/snapshot.jsonl.gz", StuckFile = "swb-live/stuck.txt";

    /// <summary>A cell with no way in.</summary>
    private static readonly Point3D Sealed = new(86, 152, 0);

    private string[] snapshot = [];

    public void ASnapshotIsWrittenAtBootAndAtEachSave()
    {
        Boot();
        Await(() => File.Exists(PathOf(SnapshotFile)));
        ReadSnapshot();
        Contains(snapshot[0], "{'kind':'snapshot','version':1,'rules':'");
        Contains(snapshot[0], "'maps':[{'index':0,'id':0,'name':'Sample','fileIndex':0,'width':256,'height':224}]");
        Has("{'kind':'start','map':0,'name':'Square','at':[100,130,0]}");
        Equal(snapshot[^1], "{'kind':'end'}");
        Equal(File.ReadAllText(PathOf("swb-live/.gitignore")), "*\n");

        server.Map.Place(new Item { ItemID = Wall, Location = Square });
        EventSink.InvokeWorldSave();
        Await(() => ReadSnapshot().Any(line => line.Contains("'kind':'item'")));
    }

    public void SnapshotsNeedNeitherRoutesNorTheNativeLibrary()
    {
        File.Delete(LibraryPath);
        Boot(("swb.mode", "off"));
        server.Map.Place(new Item { ItemID = Wall, Location = Square });
        TakeSnapshot();
        Equal(Count("item"), 1);
        Contains(server.Command("Swb", "stuck"), "Places where players were stuck: 0.");
    }

    public void ASettingTurnsSnapshotsOff()
    {
        Boot(("swb.snapshots", "false"));
        EventSink.InvokeWorldSave();
        Contains(server.Command("Swb", "snapshot"), "turned off by swb.snapshots");

        // The counts are stored by another thread, so by then a snapshot would have been begun too.
        HelpEvents.OpenStuckMenu(new PlayerMobile { Location = Sealed });
        Await(() => File.Exists(PathOf(StuckFile)));
        Expect(!Directory.GetFiles(PathOf("swb-live")).Any(path => path.Contains("snapshot.jsonl")));
    }

    public void ASnapshotHasWhatAffectsStepsWithItsDoorsClosed()
    {
        Boot();
        var crate = new Item { ItemID = Crate, Location = Square, Movable = true, Visible = false };
        var door = new BaseDoor { ItemID = 0, ClosedId = Door, Location = new(9, 11, 0), Offset = new(-1, 1, 0) };
        (door.Open, door.Locked) = (true, true);
        server.Map.Place(
            crate,
            new Item { ItemID = Wall, Location = Square },
            new Item { ItemID = 0, Location = Square },
            door,
            new BaseHouseDoor { ItemID = Door, Location = new(20, 1, 0), Locked = true },
            new BaseHouseDoor { ItemID = Door, Location = new(20, 2, 0), Level = "Owner" },
            new Item { ItemID = Door, Location = new(20, 3, 0) });
        TakeSnapshot();
        Equal(Count("item"), 6);
        var first = Has($"{{'kind':'item','class':'Item','serial':{crate.Serial.Value},'map':0,'id':7,");
        Contains(first, "'at':[100,130,0],'movable':true,'hidden':true}");
        Expect(Array.IndexOf(snapshot, first) < Array.IndexOf(snapshot, Has("'id':1,'at':[100,130,0]}")));
        Has("'id':6,'at':[10,10,0],'locked':true}");
        Has("'at':[20,1,0]}");
        Has("'at':[20,2,0],'locked':true}");
        Has("'at':[20,3,0],'locked':true}");
    }

    public void EachOfManyItemsIsInASnapshotOnce()
    {
        Boot();
        var random = new Random(1);
        Item Any(int _) => new() { ItemID = Wall, Location = new(random.Next(260), random.Next(230), 0) };
        server.Map.Place([.. Enumerable.Range(0, 5000).Select(Any)]);
        for (var round = 0; round < 3; round++)
        {
            TakeSnapshot();
            Equal(Count("item"), 5000);
            Equal(snapshot.Distinct().Count(), snapshot.Length);
        }
    }

    public void ASavesCopyStopsForTheGameAndHasOnceWhatMovesMeanwhile()
    {
        Boot();
        TakeSnapshot();
        var (slow, later) = (new SlowLift { Location = new(40, 1, 0) }, new SlowLift { Location = new(200, 1, 0) });
        var westward = new Teleporter { ItemID = Wall, Location = new(48, 1, 0) };
        var eastward = new Teleporter { ItemID = Wall, Location = new(47, 1, 0) };
        server.Map.Place(slow, later, westward, eastward);
        EventSink.InvokeWorldSave();
        Await(() => slow.Reads > 0);
        Equal(later.Reads, 0);
        server.Map.Move(westward, new(47, 1, 0));
        server.Map.Move(eastward, new(48, 1, 0));
        Await(() => ReadSnapshot().Any(line => line.Contains("SlowLift")));
        Equal((Count("item"), Count("teleporter"), slow.Reads, later.Reads), (2, 4, 1, 1));
    }

    public void AShutdownWaitsForTheLastSavesSnapshotAndTheCounts()
    {
        Boot();
        HelpEvents.OpenStuckMenu(new PlayerMobile { Location = Sealed });
        Pass(seconds: 1);
        server.Map.Place(new SlowLift(), new Item { ItemID = Wall, Location = Square });
        EventSink.InvokeWorldSave();
        EventSink.InvokeShutdown();
        ReadSnapshot();
        Equal((Count("item"), Count("teleporter")), (1, 1));
        Contains(File.ReadAllText(PathOf(StuckFile)), "0 86 152 0 ");
    }

    public void ASnapshotHasTheTeleportersThatAreOn()
    {
        Boot();
        server.Map.Place(
            new Teleporter { Location = new(1, 1, 0), PointDest = Square },
            new Teleporter { Location = new(2, 1, 0), PointDest = Square, Active = false },
            new SkillTeleporter { Location = new(3, 1, 0), PointDest = Square },
            new KeywordTeleporter { Location = new(4, 1, 0), PointDest = Square },
            new QuestTeleporter { Location = new(5, 1, 0) },
            new Moongate { Location = new(6, 1, 0), Target = Square, TargetMap = server.Map },
            new Moongate { Location = new(7, 1, 0), Target = Square },
            new GateTravelMoongate { Location = new(8, 1, 0), Target = Square, TargetMap = server.Map },
            new PublicMoongate { Location = new(9, 1, 0) },
            new Teleporter { Location = new(999, 1, 0) });
        TakeSnapshot();
        Equal(Count("teleporter"), 7);
        Has("'class':'Teleporter','at':[1,1,0],'id':0,'to':[[0,100,130,0]]}");
        Has("[3,1,0],'id':0,'to':[[0,100,130,0]],'mayRefuse':true}");
        Has("[4,1,0],'id':0,'to':[[0,100,130,0]],'range':0}");
        Has("[5,1,0],'id':0,'to':[],'mayRefuse':true}");
        Has("[6,1,0],'id':0,'to':[[0,100,130,0]],'range':1}");
        Has("[9,1,0],'id':0,'to':[[0,10,11,0],[0,12,13,0]],'range':1,'public':true}");
        Has("[999,1,0],'id':0,'to':[[0,999,1,0]]}");
    }

    public void AShardsOwnKindsDescribeThemselves()
    {
        Boot();
        var area = new Rectangle2D(5, 6, 2, 3);
        server.Map.Place(
            new Lift(new { To = Square, Range = 2, MayRefuse = true }) { Location = new(1, 1, 0) },
            new Lift(new { To = new object[] { Upstairs, new Item { Location = Sealed } } }),
            new Lift(null),
            new Nest(new { Names = new object[] { "Ork", typeof(Dragon) }, Bounds = area, Count = 3 }),
            new Nest(new { Names = "Teleporter", Range = 1, Stopped = true }) { Location = Square });
        TakeSnapshot();
        Equal((Count("teleporter"), Count("spawner")), (2, 2));
        Has("'class':'Lift','at':[1,1,0],'id':0,'to':[[0,100,130,0]],'range':2,'mayRefuse':true}");
        Has("'to':[[0,92,120,20],[0,86,152,0]]}");
        Has("'count':3,'bounds':[[5,6,-128,7,9,128]]," +
            "'entries':[{'name':'Ork','is':'unknown'},{'name':'Dragon','is':'creature'}]}");
        Has("'stopped':true,'bounds':[[99,129,-128,102,132,128]],'entries':[{'name':'Teleporter','is':'item'}]}");
    }

    public void AClassThatDescribesItselfWronglyIsLoggedOnceAndSpoilsNothingElse()
    {
        Boot();
        server.Map.Place(new Lift(new { Destination = Square }), new Lift(new { To = 5 }), new Teleporter());
        EventSink.InvokeWorldSave();
        TakeSnapshot();
        Equal(Count("teleporter"), 1);
        Contains(server.LogLines.Single(line => line.Contains("Destination")), "leave out things of the class Lift");
    }

    public void ASnapshotHasChangesToTilesLandAndStatics()
    {
        Boot();
        TakeSnapshot();
        Equal(Count("block"), 0);
        Contains(snapshot[0], "'tiles':{'land':[],'items':[[672,8192,0,0],");

        TileData.LandTable[40] = new ItemData(TileFlag.Wet);
        TileData.ItemTable[41] = new ItemData(TileFlag.None, 0, "Hover Over");
        TileData.ItemTable[42] = new ItemData(TileFlag.Surface, 3);
        server.Map.Tiles.Land[(12, 16)][1] = new LandTile(40, -7);
        server.Map.Tiles.Statics[(1, 2)][3][4] = [new StaticTile(Wall, -2), new StaticTile(Crate, 9)];
        TakeSnapshot();
        Contains(snapshot[0], "'tiles':{'land':[[40,128]],'items':[[41,0,0,1],[42,512,3,0],[672,");
        Equal(Count("block"), 2);
        Contains(Has("{'kind':'block','map':0,'x':96,'y':128,'land':[["), "],[40,-7],[");
        Contains(Has("{'kind':'block','map':0,'x':8,'y':16,'statics':["), "[1,3,4,-2],[7,3,4,9]");
    }

    public void RegionsKeepTheirNamesAsTextButNoneThatAScriptGaveThem()
    {
        const string Name = "A \"Pit\"\\\n";
        File.WriteAllText(PathOf("Data/regions.json"), """[{ "Name": "A \"Pit\"\\\n" }, /* c */ ]""");
        Boot();
        Rectangle3D[] area = [new(new(1, 2, -128), new(3, 4, 128))];
        server.Map.Regions.AddRange(
        [
            new DungeonRegion { Name = Name, Area = area, GoLocation = Square },
            new GuardedRegion { Name = "Alice's town", Area = area, Dynamic = true },
            new HouseRegion { Name = "Alice's house", Area = area, House = new() { Components = Hut } },
        ]);
        TakeSnapshot();
        Equal(Count("region"), 2);
        Has(@"'name':'A \u0022Pit\u0022\u005c\u000a','is':'dungeon','bounds':[[1,2,-128,3,4,128]],'go':[100,130,0]}");
        Has("'name':'GuardedRegion','is':'town'");
        Expect(!snapshot.Any(line => line.Contains("Alice")));
    }

    public void ASnapshotThatCannotBeWrittenLeavesTheOldOneAndTheSaveAlone()
    {
        Boot();
        TakeSnapshot();
        var before = File.ReadAllBytes(PathOf(SnapshotFile));

        // This fails only after the first line has been written.
        var land = server.Map.Tiles.Land[(0, 0)];
        server.Map.Tiles.Land[(0, 0)] = [];
        server.Map.Place(new Item { ItemID = Wall });
        EventSink.InvokeWorldSave();
        server.Command("Swb", "snapshot");
        Await(() => server.Staff.Messages.Exists(line => line.Contains("no new snapshot was written")));
        Expect(File.ReadAllBytes(PathOf(SnapshotFile)).SequenceEqual(before));
        Equal(Directory.GetFiles(PathOf("swb-live")).Length, 2);
        Equal(server.LogLines.Count(line => line.Contains("no new snapshot was written")), 1);

        // A fault that was over is logged again when it comes back.
        server.Map.Tiles.Land[(0, 0)] = land;
        TakeSnapshot();
        server.Map.Tiles.Land[(0, 0)] = [];
        EventSink.InvokeWorldSave();
        Await(() => server.LogLines.Count(line => line.Contains("no new snapshot was written")) == 2);
    }

    public void ACreatureThatKeepsSearchingInVainIsStuckOnce()
    {
        Boot();
        var swimmer = new Orc { Location = Sealed, CanSwim = true, CanOpenDoors = true };
        Pursue(swimmer, Square, seconds: 4);
        Contains(server.Command("Swb", "stuck"), "creatures were stuck: 0.");
        Pursue(swimmer, Square, seconds: 40);
        Contains(server.Command("Swb", "stuck"), "Once, last Orc on 20");
        Contains(server.Command("Swb", "stuck"), "UTC: [go 86 152 0");
        Pursue(new Dragon { Location = Sealed }, Upstairs, seconds: 10);
        Contains(server.Command("Swb", "stuck"), "creatures were stuck: 1.\n2 times, last Dragon");

        // This one has a route, and does not get on.
        swimmer.Location = new(100, 135, 0);
        Pursue(swimmer, Square, seconds: 10);
        TakeSnapshot();
        Has("{'kind':'stuck','map':0,'at':[86,152,0],'who':'creature','times':2,'last':'20");
        Contains(Has("'at':[100,135,0]"), "Z','class':'Orc','mover':'creature,swim,doors','goal':[100,130,0]}");
    }

    public void ACreatureThatGetsOnOrIsBehindItsPackIsNotStuck()
    {
        Boot();
        for (var step = 0; step < 20; step++)
        {
            orc.Location = new(100 + step % 2 * 4, 135, 0);
            Pursue(orc, Square, seconds: 2);
        }

        var player = new PlayerMobile { Location = Square };
        server.Map.Mobiles.Add(new Orc { Location = new(101, 130, 0), Combatant = player });
        Pursue(new Orc { Location = new(102, 130, 0), Combatant = player }, Square, seconds: 20);
        Contains(server.Command("Swb", "stuck"), "creatures were stuck: 0.");
    }

    public void PlayersWhoAskForHelpAsStuckAreCountedAndStored()
    {
        Boot();
        var player = new PlayerMobile { Location = Sealed };
        HelpEvents.OpenStuckMenu(player);
        HelpEvents.Page(new(player, PageType.Stuck, Sealed, server.Map));
        HelpEvents.Page(new(new PlayerMobile(), PageType.Stuck, Sealed, server.Map));
        HelpEvents.Page(new(new PlayerMobile(), PageType.Bug, Square, server.Map));
        Pass(seconds: 400);
        Contains(server.Command("Swb", "stuck"), "players were stuck: 1.\n2 times, last on 20");
        Await(() => File.Exists(PathOf(StuckFile)));
        Expect(File.ReadAllText(PathOf(StuckFile)).Split(' ') is ["0", "86", "152", "0", _, "2.0000\n"]);
    }

    public void StoredCountsFadeAndDamagedOnesArePassedOver()
    {
        string Ago(int days) => $"{DateTime.UtcNow.AddDays(-days):s}";
        Directory.CreateDirectory(PathOf("swb-live"));
        File.WriteAllLines(PathOf(StuckFile),
        [
            $"0 10 10 -5 {Ago(14)} 40.0000 1 2 3 Orc creature,doors", $"0 20 20 0 {Ago(30)} 1.0000",
            $"0 30 30 0 {Ago(0)} NaN", $"9 30 30 0 {Ago(0)} 1", $"0 30 30 0 {Ago(0)} 1 1 2 3 Orc dra", "\0\0\0",
        ]);
        Boot();
        Contains(server.Log, "passed over 4 lines");
        Contains(server.Command("Swb", "stuck"), "stuck: 0.\nPlaces where creatures were stuck: 1.\n10 times");
        TakeSnapshot();
        Contains(Has("'at':[10,10,-5],'who':'creature','times':10,"), "'mover':'creature,doors','goal':[1,2,3]}");
    }

    public void TheWeakestOfTooManyPlacesIsDropped()
    {
        var places = Enumerable.Range(0, 1000).Select(i => $"0 {4 * i} 9 0 {DateTime.UtcNow:s} {(i == 500 ? 2 : 5)}");
        Directory.CreateDirectory(PathOf("swb-live"));
        File.WriteAllLines(PathOf(StuckFile), places);
        Boot();
        HelpEvents.OpenStuckMenu(new PlayerMobile { Location = Sealed });
        Pass(seconds: 1);
        TakeSnapshot();
        Equal(Count("stuck"), 1000);
        Has("'at':[86,152,0],'who':'player','times':1,");
        Expect(!snapshot.Any(line => line.Contains("[2000,9,0]")));
        Equal(server.Command("Swb", "stuck").Split('\n').Length, 12);
    }

    private static MultiComponentList Hut => new() { List = [new(Wall, -1, 0, 0), new(Crate, 0, 1, 7)] };

    private static void Pass(int seconds)
    {
        for (var second = 0; second < seconds; second++)
        {
            Server.Timer.RunAll();
        }
    }

    /// <summary>Runs the server's timers until the plug-in's thread has done something.</summary>
    private static void Await(Func<bool> isDone)
    {
        for (var tries = 0; !isDone(); tries++)
        {
            Expect(tries < 6000, "the plug-in's thread to finish");
            Thread.Sleep(10);
            Server.Timer.RunAll();
        }
    }

    /// <summary>A follower searches every two seconds.</summary>
    private void Pursue(Mobile creature, Point3D goal, int seconds)
    {
        for (var second = 0; second < seconds; second += 2)
        {
            server.Find(creature, goal);
            Pass(seconds: 2);
        }
    }

    private void TakeSnapshot()
    {
        Contains(server.Command("Swb", "snapshot"), "Copied ");
        Await(() => server.Staff.Messages.Count > 1);
        Equal(server.Staff.Messages[1], $"Wrote {SnapshotFile}.");
        ReadSnapshot();
    }

    private string[] ReadSnapshot()
    {
        try
        {
            const FileShare Freely = FileShare.ReadWrite | FileShare.Delete;
            using var file = new FileStream(PathOf(SnapshotFile), FileMode.Open, FileAccess.Read, Freely);
            using var reader = new StreamReader(new GZipStream(file, CompressionMode.Decompress));
            return snapshot = reader.ReadToEnd().Replace('"', '\'').TrimEnd('\n').Split('\n');
        }
        catch (IOException)
        {
            // Windows is just replacing it.
            return snapshot = [];
        }
    }

    private int Count(string kind) => snapshot.Count(line => line.Contains($"'kind':'{kind}'"));

    /// <summary>The one line that has this text.</summary>
    private string Has(string text)
    {
        var lines = Array.FindAll(snapshot, line => line.Contains(text));
        Expect(lines.Length == 1, $"{text} once in:\n{string.Join("\n", snapshot)}");
        return lines[0];
    }

    private sealed class Lift(object? description) : Item
    {
        public object? SwbTeleporter => description;
    }

    /// <summary>Reading one takes longer than a slice of the copy.</summary>
    private sealed class SlowLift : Item
    {
        public int Reads { get; private set; }

        public object SwbTeleporter
        {
            get
            {
                Reads++;
                Thread.Sleep(20);
                return new { To = Square };
            }
        }
    }

    private sealed class Nest(object description) : Item
    {
        public object SwbSpawner => description;
    }
}
