using System.Diagnostics;
using Server;
using Server.Engines.Pathing;
using Server.Items;
using Server.Mobiles;
using Server.Movement;
using Server.PathAlgorithms;
using static Swb.Testing.Harness;
using static Swb.Tests.TestServer;

namespace Swb.Tests;

internal sealed class PluginTests(TestServer server)
{
    private static readonly Point3D Square = new(100, 130, 0), Upstairs = new(92, 120, 20);
    private static readonly Point3D InnDoorway = new(90, 125, 0);

    private readonly BaseCreature orc = new() { Location = Square };

    private static BaseCreature Swimmer => new() { Location = new Point3D(3, 30, -5), CanSwim = true };

    private static string LibraryPath => Directory.GetFiles(PathOf("Assemblies"), "*swb_ffi.*").Single();

    private bool ServerAnswers => server.Find(orc, Upstairs) == BitmapAStarAlgorithm.Instance.Answer;

    private bool GetsUpstairs => server.Find(orc, Upstairs)?.Length > 10;

    public void BakesBeforeTheServerLooksAndThenServesRoutes()
    {
        LoadAssemblies();
        Expect(File.Exists(PathOf("Data/Pathfinding/0.swb")) && ServerAnswers);
        EventSink.InvokeServerStarted();
        Contains(server.LogLines[^1], "serving Sample; mode on, range 38");
        Equal(server.LogLines.Length, 2);
        Expect(GetsUpstairs && server.Find(orc, new Point3D(102, 130, 0)) is [Direction.East, Direction.East]);
        Equal(server.Find(orc, new Point3D(86, 152, 0)), null);
        Equal(PathfindRecorder.Count, 3);
        Contains(server.Command("Swb"), "Searches: 3. Found 2, no route 1, gave up 0.");
        server.Command("Swb", "reset");
        Contains(server.Command("Swb"), "Searches: 0.");
    }

    public void ItemsAndMobilesCountAsTheyAreAtThatMoment()
    {
        Boot();
        var item = new Item { ItemID = Door, Location = InnDoorway };
        server.Map.Items.Add(item);
        Expect(!GetsUpstairs);
        orc.CanOpenDoors = true;
        Expect(GetsUpstairs);
        item.ItemID = Crate;
        orc.CanMoveOverObstacles = true;
        Expect(!GetsUpstairs);
        item.Movable = true;
        Expect(GetsUpstairs);

        var guard = new Mobile { Location = InnDoorway, Hidden = true };
        server.Map.Mobiles.AddRange([guard, orc]);
        Expect(!GetsUpstairs);
        guard.AccessLevel = AccessLevel.Counselor;
        Expect(GetsUpstairs);
        (guard.Hidden, guard.IsDeadBondedPet) = (false, true);
        Expect(GetsUpstairs);
        guard.IsDeadBondedPet = false;
        Expect(!GetsUpstairs);
        server.Map.Mobiles.Remove(guard);
        Expect(GetsUpstairs);
    }

    public void AMultiIsSeenToMoveOneTileAndToBeRedesigned()
    {
        Boot();
        var multi = new BaseMulti { Location = new(90, 124, 0), Components = new() { List = [new(Wall, 0, 1, 0)] } };
        server.Map.Items.Add(multi);
        Expect(!GetsUpstairs);
        multi.Location = new Point3D(91, 124, 0);
        Expect(GetsUpstairs);
        multi.Components = new() { List = [new(Wall, -1, 1, 0)] };
        Expect(!GetsUpstairs);
        multi.Components.List = [new(Wall, -1, 1, 30)];
        Expect(GetsUpstairs);
        multi.Location = multi.Location with { Z = -30 };
        Expect(!GetsUpstairs);
        server.Map.Items.Clear();
        Expect(GetsUpstairs);
    }

    public void EachSortOfMobileMovesByItsOwnRule()
    {
        Boot();
        server.Map.Items.Add(new Item { ItemID = Wall, Location = new Point3D(101, 130, 0) });
        int? StepsRoundTheCorner(Mobile mobile)
        {
            mobile.Location = Square;
            return server.Find(mobile, new Point3D(101, 131, 0))?.Length;
        }

        Equal(StepsRoundTheCorner(orc), 1);
        Equal(StepsRoundTheCorner(new PlayerMobile { Player = true, AccessLevel = AccessLevel.Counselor }), 2);
        Equal(StepsRoundTheCorner(new PlayerMobile { Player = true, AccessLevel = AccessLevel.GameMaster }), 1);
        Equal(StepsRoundTheCorner(new BaseCreature { CantWalk = true }), null);
        Equal(server.Find(Swimmer, new Point3D(7, 30, -5))?.Length, 4);
        server.Map.Items.Add(new Item { ItemID = Door, Location = InnDoorway });
        orc.Body = new Body(0x3DB);
        Expect(GetsUpstairs);
        orc.Player = true;
        Expect(ServerAnswers);
        Contains(server.Command("Swb"), "special mover 1");
    }

    public void ByDefaultAFarGoalAndALongDetourHaveNoRoute()
    {
        Boot(("swb.range", "far"));
        Contains(server.Log, "swb.range in Configuration/modernuo.json is \"far\"");
        Equal(server.Find(orc, new Point3D(138, 130, 0))?.Length, 38);
        Equal(server.Find(orc, new Point3D(139, 130, 0)), null);
        Expect(CrossesAWallOf(18) && !CrossesAWallOf(19));
    }

    public void SettingsWidenTheLimits()
    {
        Boot(("swb.range", " 60 "), ("swb.maxDetour", "25"), ("swb.bakeAtBoot", "False"));
        Contains(server.Log, "Sample (no bake)");
        Equal(server.Find(orc, new Point3D(160, 130, 0))?.Length, 60);
        Expect(CrossesAWallOf(24) && !CrossesAWallOf(25));
    }

    public void ASearchThatGivesUpHasNoRoute()
    {
        Boot(("swb.maxExpansions", "8"));
        Equal(server.Find(orc, Upstairs), null);
        Contains(server.Command("Swb"), "gave up 1");
    }

    public void PartialRoutesCanBeAllowed()
    {
        Boot(("swb.maxExpansions", "8"), ("swb.partialRoutes", "true"));
        Expect(server.Find(orc, Upstairs)?.Length is > 1 and <= 8);
    }

    public void TurnedOffItTouchesNothing()
    {
        Boot(("swb.mode", "Off"));
        Expect(ServerAnswers && MovementPath.OverrideAlgorithm is null);
        Expect(!Directory.Exists(PathOf("Data/Pathfinding")));
    }

    public void ItSurvivesThePathCommand()
    {
        Boot();
        server.Command("Path");
        server.Staff.OnTarget!(server.Staff, new Point3D(105, 130, 0));
        Contains(server.Staff.Messages[^1], "5 steps");
        Expect(GetsUpstairs);
        MovementPath.Path_OnTarget(server.Staff, Upstairs);
        Server.Timer.RunAll();
        Expect(GetsUpstairs);
    }

    public void ThePathCommandGivesBothSearchesTheSameGoal()
    {
        Boot();
        var treetop = new Point3D(105, 130, 20);
        Server.Spells.SpellHelper.Surfaces[treetop] = treetop with { Z = 0 };
        server.Command("Path");
        server.Staff.OnTarget!(server.Staff, treetop);
        Contains(server.Staff.Messages[^1], "5 steps");
    }

    public void ATrialLeavesTheServerInChargeAndReportsTheDifferences()
    {
        Boot(("swb.mode", "trial"));
        var goal = new Point3D(102, 130, 0);
        BitmapAStarAlgorithm.Instance.Answer = [Direction.Down, Direction.Right];
        Equal(server.Find(orc, goal), BitmapAStarAlgorithm.Instance.Answer);
        Movement.Rule = (_, x, y) => (x, y) != (101, 130);
        server.Find(orc, goal);
        Contains(server.LogLines[^1], "trial: the server's rule refuses our route");
        var report = server.Command("Swb");
        Contains(report, "from both 1, only from swb 0, only from the server 1");
        Contains(report, "swb's was cheaper 1");
        Contains(report, "cannot be walked: swb's 1, the server's 0");
        Equal((orc.Location, MovementImpl.Goal), (Square, default));

        server.Command("Swb", "ON");
        Expect(GetsUpstairs);
        server.Command("Swb", "off");
        Expect(ServerAnswers);
    }

    public void ItFollowsTheLiveTileTableAndWritesTheDifference()
    {
        LoadAssemblies();
        var (wall, vault) = (TileData.ItemTable[Wall], new Point3D(86, 152, 0));
        TileData.ItemTable[Wall] = wall with { Flags = TileFlag.None };
        EventSink.InvokeServerStarted();
        Contains(server.Log, "differs from the bakes' at 0x0001.");
        Expect(server.Find(orc, vault) is not null);
        Contains(server.Command("Swb", "corrections"), "swb-corrections.json");
        var written = File.ReadAllText(PathOf("Configuration/swb-corrections.json"));
        Contains(written, """{ "id": "0x0001", "height": 20, "flags": [] }""");

        TileData.ItemTable[Wall] = wall;
        Server.Timer.RunAll();
        Equal(server.Find(orc, vault), null);
        Contains(server.Command("Swb"), "serving Sample;");
    }

    public void WithNoNativeLibraryTheServerSearches()
    {
        File.Delete(LibraryPath);
        ExpectOneLineAndTheServersSearch("is missing");
    }

    public void WithADamagedNativeLibraryTheServerSearches()
    {
        File.WriteAllText(LibraryPath, "not a library");
        ExpectOneLineAndTheServersSearch("is not made for this system");
    }

    public void WithANativeLibraryThatIsCutShortTheServerSearches()
    {
        File.WriteAllBytes(LibraryPath, File.ReadAllBytes(LibraryPath)[..100_000]);
        ExpectOneLineAndTheServersSearch(OperatingSystem.IsLinux() ? "is cut short" : "the native library");
    }

    public void WithANativeLibraryOfAnotherVersionTheServerSearches()
    {
        File.WriteAllText(PathOf("other.c"), "unsigned swb_version(void) { return 2 << 16; }");
        Process.Start("cc", ["-shared", "-fPIC", PathOf("other.c"), "-o", LibraryPath]).WaitForExit();
        ExpectOneLineAndTheServersSearch("has version 2.0");
    }

    public void AFreshCloneBootsAndSaysThatThePlugInIsNotInstalled()
    {
        Array.ForEach([LibraryPath, .. Directory.GetFiles(PathOf("Assemblies"), "Swb.*")], File.Delete);
        ExpectOneLineAndTheServersSearch("the plug-in is not installed");
    }

    public void WithADamagedPlugInTheServerSearches()
    {
        File.WriteAllText(PathOf("Assemblies/Swb.ModernUO.dll"), "not an assembly");
        ExpectOneLineAndTheServersSearch("Run 'swb plugin install' again");
    }

    public void WithAFaultyCorrectionsFileTheServerSearches()
    {
        File.WriteAllText(PathOf("Configuration/swb-corrections.json"), "{\n  \"items\": 1 }");
        ExpectOneLineAndTheServersSearch("swb-corrections.json");
    }

    public void ALoggerThatNoLongerFitsStopsNothing()
    {
        Server.Logging.LogFactory.IsBroken = true;
        Boot();
        Contains(server.Log, "serving Sample;");
        Expect(GetsUpstairs);
    }

    public void OnAMapWithAnotherFingerprintTheServerSearches()
    {
        server.Map.MapFilesFingerprint++;
        Boot();
        Contains(server.LogLines[1], "Sample: the fingerprint of its files is");
        Expect(ServerAnswers);
        Contains(server.Command("Swb"), "Map not served 1");
    }

    public void ASectorPastALimitCostsOnlyTheSearchesThatReadIt()
    {
        Boot();
        server.Map.Items.Add(new Item { ItemID = Crate, Location = Square with { Z = 100_000 } });
        Expect(ServerAnswers && ServerAnswers);
        Equal(server.LogLines.Length, 3);
        server.Map.Items.Clear();
        Expect(GetsUpstairs);
    }

    public void AfterAnErrorTheServerSearches()
    {
        Boot();
        server.Map.Items.Add(new BaseMulti { Components = null! });
        Expect(ServerAnswers);
        server.Map.Items.Clear();
        Expect(ServerAnswers);
        Equal(server.LogLines.Length, 3);
        Contains(server.Command("Swb"), "Stopped by an error: NullReferenceException");
    }

    private void ExpectOneLineAndTheServersSearch(string text)
    {
        Boot();
        Contains(server.LogLines.Single(), text);
        Contains(server.Log, "The server's own search is in use");
        Expect(ServerAnswers);
    }

    /// <summary>Out at sea, across a wall that reaches so many cells to either side of the straight way.</summary>
    private bool CrossesAWallOf(int reach)
    {
        server.Map.Items.Clear();
        var rows = Enumerable.Range(30 - reach, 2 * reach + 1);
        server.Map.Items.AddRange(rows.Select(y => new Item { ItemID = Wall, Location = new Point3D(5, y, -5) }));
        return server.Find(Swimmer, new Point3D(7, 30, -5)) is not null;
    }
}
