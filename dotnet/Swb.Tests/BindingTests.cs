using static Swb.Testing.Harness;

namespace Swb.Tests;

internal sealed class BindingTests : IDisposable
{
    private const ushort Wall = 1, Door = 6, Crate = 7, SmallHouse = 100;

    private static readonly Position Square = new(100, 130, 0), EastOfSquare = new(101, 130, 0);
    private static readonly Position InnDoorway = new(90, 125, 0);
    private static readonly Request Upstairs = new(Square, new Position(92, 120, 20), Mover.Creature);

    private readonly string folder;
    private readonly Shard shard;
    private readonly World world;
    private readonly Query query = new();
    private readonly Search search = new();

    public BindingTests(string folder)
    {
        this.folder = folder;
        shard = Shard.Open(folder);
        world = shard.OpenWorld(0);
    }

    private bool CanStepEast => query.Step(world, Square, Direction.East, Mover.Creature) == EastOfSquare;

    public void BakesOnceAndReportsOnTheCallingThread()
    {
        Equal(shard.GetMaps().Single(), new MapInfo(0, CanBeBaked: true));
        Expect(!shard.IsBakeFresh(0));
        Equal(query.Lookup(world, Square).Kind, LookupKind.NotBaked);
        List<(int Thread, BakeProgress Progress)> reports = [];
        Expect(shard.RefreshBake(0, progress => reports.Add((Environment.CurrentManagedThreadId, progress))));
        Expect(reports.All(report => report.Thread == Environment.CurrentManagedThreadId));
        Equal(reports[^1].Progress, new BakeProgress(224, 224));
        Expect(shard.IsBakeFresh(0) && !shard.RefreshBake(0));

        world.PutItem(new SceneItem(1, Door, EastOfSquare));
        world.Reload(shard);
        Expect(world.Info is { HasBake: true, Width: 256, Height: 224 } && !CanStepEast);
        var lookup = query.Lookup(world, Square);
        Equal((lookup.Kind, lookup.Walk[Direction.East], lookup.Swim[Direction.East]), (LookupKind.Hit, 0, null));
    }

    public void OpensClientFoldersAndGivesNotices()
    {
        shard.RefreshBake(0);
        using var client = Shard.Open(new ShardOptions
        {
            ClientFolders = [Path.Combine(folder, "Client")],
            ClientVersion = "7.0.102.3",
            Corrections = "none",
            BakeFolder = Path.Combine(folder, "Data", "Pathfinding"),
            Map = "0",
            Size = (256, 224),
        });
        using var uncorrected = client.OpenWorld(0);
        Equal((uncorrected.Info.Fingerprint, uncorrected.Info.HasBake), (world.Info.Fingerprint, false));
        Contains(client.TakeNotices().Single(notice => notice.IsWarning).Text, "0.swb");
        Equal(client.TakeNotices().Count, 0);
    }

    public void PlacesTheShardsDecorationOnRequestAndKeepsIt()
    {
        using var decorated = shard.OpenDecoratedWorld(0);
        var byThePen = new Position(100, 149, 0);
        Expect(query.Step(world, byThePen, Direction.South, Mover.Creature) is not null);
        Expect(query.Step(decorated, byThePen, Direction.South, Mover.Creature) is null);
        decorated.Reload(shard);
        Expect(query.Step(decorated, byThePen, Direction.South, Mover.Creature) is null);
    }

    public void ASnapshotsHouseBarsWildCreatures()
    {
        using var live = Shard.Open(new ShardOptions { Snapshot = Path.Combine(folder, "snapshot.jsonl") });
        using var decorated = live.OpenDecoratedWorld(0);
        Expect(live.TakeNotices().Any(notice => notice.Text.Contains("the snapshot", StringComparison.Ordinal)));
        decorated.Reload(live);
        var (byTheHouse, abilities) = (new Position(110, 159, 0), Abilities.Walk | Abilities.Doors);
        Expect(query.Step(decorated, byTheHouse, Direction.North, new Mover(MoverKind.Creature, abilities)) is null);
        Expect(query.Step(decorated, byTheHouse, Direction.North, new Mover(MoverKind.Pet, abilities)) is not null);
    }

    public void AnswersAboutCells()
    {
        var byTheInn = query.Steps(world, new Position(83, 120, 0), Mover.Player);
        Equal((byTheInn[Direction.East], byTheInn[Direction.West]), (null, 0));
        Expect(query.HasSight(world, Square with { Z = 14 }, new Position(105, 130, 14)));
        Expect(!query.HasSight(world, Square with { Z = 14 }, new Position(92, 120, 14)));
        Equal(query.LowestPlace(world, 92, 120, Mover.Pet), new Position(92, 120, 0));
        Equal(query.LowestPlace(world, 0, 0, Mover.Pet), null);
        Equal(query.LowestPlace(world, 0, 0, new Mover(MoverKind.Pet, Abilities.Swim)), new Position(0, 0, -5));
        Equal(query.NearestPlace(world, new Position(92, 120, 17), Mover.Pet, 3), Upstairs.Goal);
    }

    public void EveryStepOfARouteIsAllowedAndSlicesGiveTheSameCost()
    {
        Equal(search.Run(world, query, Upstairs), Outcome.Found);
        var (at, cost) = (Square, search.Cost);
        foreach (var step in search.Route)
        {
            Equal(query.Step(world, at, step.Direction, Mover.Creature), step.To);
            at = step.To;
        }

        Equal(at, Upstairs.Goal);
        search.Start(Upstairs);
        var outcomes = Enumerable.Range(0, 200).Select(_ => (search.Advance(world, query, 20), search.Cost)).Distinct();
        Expect(outcomes.SequenceEqual([(Outcome.Unfinished, 0), (Outcome.Found, cost), (Outcome.Idle, 0)]));
        Equal(search.Run(world, query, Upstairs with { MaxCost = (uint)cost - 1 }), Outcome.Unreachable);
        Equal(search.Run(world, query, Upstairs with { Bounds = new Area(91, 100, 110, 140) }), Outcome.Unreachable);
        Equal(search.Run(world, query, Upstairs with { Budget = 10 }), Outcome.GaveUp);
        Equal(search.Run(world, query, Upstairs with { Range = 9, AtAnyHeight = true }), Outcome.Found);
        Equal(search.Route.Length, 1);
    }

    public void AGraphTellsReachAndWhyNot()
    {
        using var graph = new Graph(world, Mover.Creature, threads: 1);
        var vault = Upstairs with { Goal = new Position(86, 152, 0) };
        Expect(graph.IsInReach(world, query, Upstairs with { Mover = Mover.Pet }));
        Expect(!graph.IsInReach(world, query, vault) && graph.IsInReach(world, query, vault with { Range = 3 }));
        Equal(graph.FindEnclosure(world, query, Upstairs), null);
        Equal(graph.FindEnclosure(world, query, vault), new Enclosure(RouteEnd.Goal, 16));
        Equal(graph.FindEnclosure(world, query, new(vault.Goal, Square, Mover.Pet)), new Enclosure(RouteEnd.Start, 16));
        Equal((graph.RegionAt(vault.Goal)?.Size, graph.RegionAt(Square with { Z = 1 })), (16, null));
        Equal(graph.RegionAt(Upstairs.Goal), graph.RegionAt(Square));

        ErrorKind Refusal(Request request) => Throws<SwbException>(() => graph.IsInReach(world, query, request)).Kind;
        Equal(Refusal(Upstairs with { Mover = Mover.Player }), ErrorKind.Graph);
        Equal(Refusal(Upstairs with { MaxCost = 10 }), ErrorKind.InvalidArgument);
        world.PutItem(new SceneItem(1, Door, InnDoorway));
        Equal(Refusal(Upstairs), ErrorKind.Graph);
        graph.Update(world);
        Expect(!graph.IsInReach(world, query, Upstairs));
        world.Reload(shard);
        Equal(Refusal(Upstairs), ErrorKind.Graph);
    }

    public void AGraphGuidesFastRoutesAndSparesHopelessSearches()
    {
        using var graph = new Graph(world, Mover.Creature);
        var far = new Request(Upstairs.Goal, query.LowestPlace(world, 190, 130, Mover.Pet)!.Value, Mover.Creature);
        Equal(search.RunWith(graph, world, query, far with { Budget = 100_000 }), Outcome.Found);
        var cheapest = search.Cost;
        search.Start(far with { IsFast = true });
        var slices = Enumerable.Range(0, 100_000).Select(_ => search.AdvanceWith(graph, world, query, 10));
        Equal(slices.First(outcome => outcome != Outcome.Unfinished), Outcome.Found);
        Expect(search.Cost >= cheapest && search.Cost < cheapest * 1.1 && search.Route[^1].To == far.Goal);

        var vault = Upstairs with { Goal = new Position(86, 152, 0), Budget = 1 };
        Equal(search.Run(world, query, vault), Outcome.GaveUp);
        Equal(search.RunWith(graph, world, query, vault), Outcome.Unreachable);
    }

    public void TheSceneChangesBySerial()
    {
        world.PutItem(new SceneItem(1, Crate, EastOfSquare, IsMovable: true));
        Expect(!CanStepEast);
        var climber = Mover.Pet with { Abilities = Abilities.Walk | Abilities.Obstacles };
        Equal(query.Step(world, Square, Direction.East, climber), EastOfSquare);
        world.RemoveItem(1);
        world.PutMobile(new SceneMobile(1, EastOfSquare));
        Expect(!CanStepEast);
        world.PutMobile(new SceneMobile(1, EastOfSquare, MobileState.Hidden | MobileState.Staff));
        Expect(CanStepEast);
        world.RemoveMobile(1);

        using var pillar = new Design([new Part(Wall, -5, 0, 0)]);
        world.AddMulti(1, pillar, new Position(105, 130, 0));
        Expect(CanStepEast);
        world.TurnMulti(1, SmallHouse);
        Expect(!CanStepEast);
        world.MoveMulti(1, new Position(106, 130, 0));
        Expect(CanStepEast);
        world.RedesignMulti(1, pillar);
        Expect(!CanStepEast);
        world.RemoveMulti(1);
        Expect(CanStepEast);
    }

    public void TheSceneChangesBySector()
    {
        var contents = new SectorContents();
        contents.AddMulti(SmallHouse, new Position(105, 130, 0));
        world.SetSector(100, 130, contents);
        Expect(!CanStepEast);
        contents.Clear();
        for (uint serial = 0; serial < 100; serial++)
        {
            contents.AddMobile(new SceneMobile(serial, new Position(110, 140, 0)));
        }

        world.SetSector(100, 130, contents);
        Expect(CanStepEast);
        Equal(Throws<SwbException>(() => world.SetSector(0, 0, contents)).Kind, ErrorKind.Scene);
    }

    public void AHostIsAskedAndItsMistakesReachTheCaller()
    {
        var pillar = new Design([new Part(Wall, 0, 0, 0)]);
        var blocked = new Host((_, _, contents) =>
        {
            contents.AddMulti(pillar, InnDoorway);
            GC.Collect();
        });
        Equal(search.Run(world, query, Upstairs, blocked), Outcome.Unreachable);
        pillar.Dispose();
        Throws<ObjectDisposedException>(() => search.Run(world, query, Upstairs, blocked));
        var failing = new Host((_, _, _) => throw new FormatException());
        Throws<FormatException>(() => search.Run(world, query, Upstairs, failing));
        var meddling = new Host((_, _, _) => world.RemoveItem(1));
        Equal(Throws<SwbException>(() => search.Run(world, query, Upstairs, meddling)).Kind, ErrorKind.Busy);
        Equal(search.Run(world, query, Upstairs, new Host((_, _, _) => world.Dispose())), Outcome.Found);
        Throws<ObjectDisposedException>(() => search.Run(world, query, Upstairs));
    }

    public void StepsAndSearchesMakeNoGarbage()
    {
        using var pillar = new Design([new Part(Wall, 0, 0, 0)]);
        var host = new Host((x, y, contents) =>
        {
            contents.AddMulti(pillar, new Position(x, y, 50));
            contents.AddItem(new SceneItem((uint)(x << 16 | y), Crate, new Position(x, y, 50)));
        });
        long Garbage()
        {
            var before = GC.GetAllocatedBytesForCurrentThread();
            Expect(CanStepEast && query.Steps(world, Square, Mover.Player)[Direction.West] == 0);
            Expect(query.HasSight(world, Square, Square) && query.Lookup(world, Square).Kind != LookupKind.OffMap);
            Expect(search.Run(world, query, Upstairs) == Outcome.Found);
            Expect(search.Run(world, query, Upstairs, host) == Outcome.Found);
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        Garbage();
        Equal(Garbage(), 0);
    }

    public void ThreadsSearchOneWorld()
    {
        search.Run(world, query, Upstairs);
        Parallel.For(0, 8, _ =>
        {
            using var ownQuery = new Query(100_000);
            using var ownSearch = new Search();
            Equal((ownSearch.Run(world, ownQuery, Upstairs), ownSearch.Cost), (Outcome.Found, search.Cost));
        });
    }

    public void MistakesAreExceptionsWithAMessage()
    {
        Contains(Throws<SwbException>(() => Shard.Open(Path.Combine(folder, "Client"))).Message, folder);
        Equal(Throws<SwbException>(() => shard.OpenWorld(-1)).Kind, ErrorKind.File);
        Equal(Throws<SwbException>(() => Shard.Open(folder + "\0x")).Kind, ErrorKind.InvalidArgument);
        Contains(Throws<SwbException>(() => query.Step(world, Square, (Direction)8, Mover.Pet)).Message, "direction");
        Equal(Throws<SwbException>(() => world.AddMulti(1, 999, Square)).Kind, ErrorKind.Scene);
        Throws<ArgumentNullException>(() => query.Steps(null!, Square, Mover.Pet));
        Throws<FormatException>(() => shard.RefreshBake(0, _ => throw new FormatException()));
        shard.Dispose();
        Throws<ObjectDisposedException>(() => shard.GetMaps());
        Expect(CanStepEast);
    }

    void IDisposable.Dispose()
    {
        query.Dispose();
        search.Dispose();
    }

    private sealed class Host(Action<int, int, SectorContents> read) : ISectorReader
    {
        public void Read(int x, int y, SectorContents contents) => read(x, y, contents);
    }
}
