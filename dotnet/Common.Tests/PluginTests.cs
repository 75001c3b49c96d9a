using Server;
using Server.Items;
using Server.Mobiles;
using Server.Movement;
using Server.Multis;
using Server.PathAlgorithms;
using Server.Regions;
using static Swb.Testing.Harness;
using static Swb.Tests.TestServer;

namespace Swb.Tests;

/// <summary>What every plug-in does. Each server's test program adds a part of its own to this class.</summary>
internal sealed partial class PluginTests(TestServer server)
{
    /// <summary>The costs of the ways from the square to the cell 10 east of it.</summary>
    private const int Straight = 100, RoundTheBuilding = 108, RoundTheRegion = 116;

    private static readonly Point3D Square = new(100, 130, 0), Upstairs = new(92, 120, 20);
    private static readonly Point3D InnDoorway = new(90, 125, 0);

    private readonly BaseCreature orc = new() { Location = Square };

    private static BaseCreature Swimmer => new() { Location = new Point3D(3, 30, -5), CanSwim = true };

    private bool ServerAnswers => server.Find(orc, Upstairs) == BitmapAStarAlgorithm.Instance.Answer;

    private bool GetsUpstairs => server.Find(orc, Upstairs)?.Length > 10;

    public void ItServesRoutesAndCountsThem()
    {
        Boot();
        Expect(GetsUpstairs && server.Find(orc, new Point3D(102, 130, 0)) is [Direction.East, Direction.East]);
        Equal(server.Find(orc, new Point3D(86, 152, 0)), null);
        Contains(server.Command("Swb"), "Searches: 3. Found 2, no route 1, gave up 0.");
        server.Command("Swb", "reset");
        Contains(server.Command("Swb"), "Searches: 0.");
    }

    public void ARequestOfSeveralSearchesReadsEachItemAndBlockOnce()
    {
        Boot();
        BuildHouse();
        orc.CanOpenDoors = true;

        // A block that is new to the library is read once more, to be handed over.
        CostPastTheHouse(orc);
        server.Map.Tiles.LandReads.Clear();
        var crate = new CountingItem { ItemID = Crate, Location = new Point3D(100, 135, 0) };
        server.Map.Items.Add(crate);
        Equal(CostPastTheHouse(orc), RoundTheRegion);
        Equal(crate.Reads, 1);
        Expect(server.Map.Tiles.LandReads.Count > 0);
        Equal(server.Map.Tiles.LandReads.Distinct().Count(), server.Map.Tiles.LandReads.Count);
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

    public void AHouseIsWalkedRoundByThoseWhomItKeepsOut()
    {
        Boot();
        var house = BuildHouse();
        var pet = new BaseCreature { Location = Square, Controlled = true };
        Equal((CostPastTheHouse(orc), CostPastTheHouse(pet)), (RoundTheRegion, RoundTheBuilding));
        house.Access.Add(pet);
        Equal(CostPastTheHouse(pet), Straight);
        house.Customizer = orc;
        Equal(CostPastTheHouse(pet), RoundTheBuilding);
        (house.Customizer, orc.NoHouseRestrictions) = (null, true);
        Equal(CostPastTheHouse(orc), Straight);
        (house.Public, orc.NoHouseRestrictions) = (true, false);
        Equal(CostPastTheHouse(orc), WildPastAPublicHouse);
        house.Bans.Add(pet);
        Equal(CostPastTheHouse(pet), RoundTheBuilding);
        pet.IsHouseSummonable = true;
        Equal(CostPastTheHouse(pet), RoundTheRegion);
        Contains(server.Command("Swb"), "with no way round: 0.");
    }

    public void ACreatureOnAHouseSGroundsMayWalkThereButNotGoInside()
    {
        Boot();
        BuildHouse();
        orc.Location = new Point3D(103, 130, 0);
        Equal(CostPastTheHouse(orc), RoundTheBuilding - 30);
    }

    public void WithNoWayRoundTheRouteLeadsUpToTheBarrier()
    {
        Boot();
        BuildHouse();
        Equal(server.Find(orc, new Point3D(105, 130, 0))?.Length, 5);
        server.Map.Items.Add(new BaseDoor { ItemID = Door, Location = InnDoorway, Locked = true });
        orc.CanOpenDoors = true;
        Expect(GetsUpstairs);
        Contains(server.Command("Swb"), "Searches: 2. Found 0, no route 0, gave up 0.");
        Contains(server.Command("Swb"), "with no way round: 2.");
    }

    public void ADoorThatStaysShutIsWalkedRound()
    {
        Boot();
        int? CostPast(Item door)
        {
            (door.ItemID, door.Location) = (Door, new Point3D(105, 130, 0));
            server.Map.Items.Clear();
            server.Map.Items.Add(door);
            return CostPastTheHouse(orc);
        }

        orc.CanOpenDoors = true;
        Equal(CostPast(new BaseDoor()), Straight);
        Equal(CostPast(new BaseDoor { Locked = true }), Straight + 8);
        Equal(CostPast(new Item()), Straight + 8);
        Equal(CostPast(new BaseHouseDoor()), Straight + 8);
        Equal(CostPast(new BaseHouseDoor { Locked = true, Allowed = { orc } }), Straight);
        orc.IsDeadBondedPet = true;
        Equal(CostPast(new BaseDoor { Locked = true }), Straight);
    }

    public void ARouteLeavesADoorwayPastTheDoorThatHasSwungAside()
    {
        Boot();
        var door = new BaseDoor { ItemID = Door, Location = new Point3D(101, 130, 0), Offset = new Point3D(1, 1, 0) };
        server.Map.Items.Add(door);
        server.Map.Items.AddRange(
            from y in Enumerable.Range(125, 11)
            where y != 130
            select new Item { ItemID = Wall, Location = new Point3D(101, y, 0) });
        orc.CanOpenDoors = true;
        var goal = new Point3D(103, 132, 0);
        Expect(server.Find(orc, goal) is [Direction.East, Direction.East, _, _]);
        door.Offset = new Point3D(1, -1, 0);
        Expect(server.Find(orc, goal) is [Direction.East, Direction.Down, Direction.Down]);
    }

    public void ATrialCountsWhatAHouseOrADoorWouldRefuse()
    {
        Boot(("swb.mode", "trial"));
        BitmapAStarAlgorithm.Instance.Answer = [.. Enumerable.Repeat(Direction.East, 10)];
        orc.CanOpenDoors = true;
        server.Map.Items.Add(new BaseDoor { ItemID = Door, Location = new Point3D(105, 130, 0), Locked = true });
        CostPastTheHouse(orc);
        server.Map.Items.Clear();
        BuildHouse();
        CostPastTheHouse(orc);
        Contains(server.Command("Swb"), "cannot be walked: swb's 0, the server's 2");
        server.Find(orc, new Point3D(105, 130, 0));
        Contains(server.Command("Swb"), "cannot be walked: swb's 1, the server's 3.\nOf swb's, 1 lead up to");
        Equal((server.LogLines.Length, orc.Location, orc.Messages.Count), (BootLines, Square, 0));
    }

    public void ATrialTakesNoRouteThatMissesTheGoalForABetterOne()
    {
        Boot(("swb.mode", "trial"));
        BitmapAStarAlgorithm.Instance.Answer = [Direction.East];
        server.Find(orc, new Point3D(105, 130, 0));
        Contains(server.Command("Swb"), "from both 0, only from swb 1");
    }

    public void RoutesFollowLandAndStaticsThatAScriptChanges()
    {
        Boot();
        Equal(CostPastTheHouse(orc), Straight);
        var (land, cells) = (server.Map.Tiles.Land[(13, 16)], server.Map.Tiles.Statics[(13, 16)]);
        cells[1][2] = [new StaticTile(Wall, 0)];
        Equal(CostPastTheHouse(orc), Straight + 8);

        // Once a map is known to be edited, even a shortcut is seen at once.
        cells[1][2][0] = new StaticTile(Wall, 30);
        Equal(CostPastTheHouse(orc), Straight);
        var sea = server.Map.Tiles.Land[(0, 0)][0] with { Z = 0 };
        server.Map.Tiles.Land[(13, 16)] = [.. land.Select((tile, cell) => cell == 2 * 8 + 1 ? sea : tile)];
        Equal(CostPastTheHouse(orc), Straight + 8);
        server.Map.Tiles.Land[(13, 16)] = land;
        Equal(CostPastTheHouse(orc), Straight);
    }

    public void AWallThatAScriptAddsIsSeenAtOnceOnAndBesideARouteAndSoIsTheOnlyWayThatItOpens()
    {
        Boot();
        ref StaticTile[] Pile(int x, int y) => ref server.Map.Tiles.Statics[(x / 8, y / 8)][x % 8][y % 8];
        var corner = new Point3D(104, 134, 0);
        Equal(server.Find(orc, corner)?.Length, 4);
        Pile(104, 133) = Pile(103, 134) = [new StaticTile(Wall, 0)];
        Expect(server.Find(orc, corner)?.Length > 4);

        // This raises a corner of the ground of a cell in the block to its west. After a quiet minute, blocks are trusted.
        Pass(seconds: 60);
        Equal(server.Find(orc, new Point3D(103, 130, 0))?.Length, 3);
        var (land, raised) = (server.Map.Tiles.Land[(13, 16)], new[] { 2 * 8, 3 * 8 });
        Array.ForEach(raised, cell => land[cell] = land[cell] with { Z = 100 });
        Equal(server.Find(orc, new Point3D(103, 130, 0)), null);

        Pass(seconds: 60);
        Expect(GetsUpstairs);
        ref var doorway = ref Pile(InnDoorway.X, InnDoorway.Y);
        var open = doorway;
        doorway = [.. open, new StaticTile(Wall, 0)];
        Expect(!GetsUpstairs);
        Pass(seconds: 60);
        Expect(!GetsUpstairs);
        doorway = open;
        Expect(GetsUpstairs);
    }

    public void AMisspeltSettingIsNamedAndAnotherLetterCaseIsTaken()
    {
        Boot(("swb.maxDetuor", "25"), ("SWB.Range", "60"));
        Contains(server.LogLines[0], "\"swb.maxDetuor\", which is not a setting");
        Contains(server.LogLines[0], "swb.maxDetour");
        Contains(server.LogLines[^1], "range 60, detours up to 19");
        Equal(server.LogLines.Length, BootLines + 1);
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
        Contains(server.Log, $"swb.range in {SettingsFile} is \"far\"");
        Equal(server.Find(orc, new Point3D(138, 130, 0))?.Length, 38);
        Equal(server.Find(orc, new Point3D(139, 130, 0)), null);
        Expect(CrossesAWallOf(18) && !CrossesAWallOf(19));
    }

    public void SettingsWidenTheLimits()
    {
        Boot(("swb.range", " 60 "), ("swb.maxDetour", "25"));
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
        Contains(server.LogLines[^1], "trial: the server refuses our route");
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

    public void WithNoNativeLibraryTheServerSearches()
    {
        File.Delete(LibraryPath);
        ExpectOneLineAndTheServersSearch("is missing");
    }

    public void ASectorPastALimitCostsOnlyTheSearchesThatReadIt()
    {
        Boot();
        server.Map.Items.Add(new Item { ItemID = Crate, Location = Square with { Z = 100_000 } });
        Expect(ServerAnswers && ServerAnswers);
        Equal(server.LogLines.Length, BootLines + 1);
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
        Equal(server.LogLines.Length, BootLines + 1);
        Contains(server.Command("Swb"), "Stopped by an error: NullReferenceException");
    }

    /// <summary>A private house east of the square, with no walls. Its region is 5 x 3, and its inside 1 x 1.</summary>
    private HouseFoundation BuildHouse()
    {
        var house = new HouseFoundation { Components = new() { List = [] }, Building = new(105, 130, 1, 1) };
        var box = new Rectangle3D(new(103, 129, -128), new(108, 132, 128));
        server.Map.Regions.Add(new HouseRegion { House = house, Area = [box] });
        return house;
    }

    private int? CostPastTheHouse(Mobile mobile) =>
        server.Find(mobile, new Point3D(110, 130, 0))?.Sum(direction => (int)direction % 2 == 1 ? 14 : 10);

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

    private sealed class CountingItem : Item
    {
        public int Reads { get; private set; }

        public override bool Movable
        {
            get
            {
                Reads++;
                return false;
            }
        }
    }
}
