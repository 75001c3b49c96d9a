using System.Diagnostics;
using Server;
using Server.Engines.Pathing;
using Server.PathAlgorithms;
using ServerDirection = Server.Direction;

namespace Swb.ModernUO;

/// <summary>
/// Answers the server's route searches, and hands back to the server's own search those that it cannot.
/// </summary>
internal sealed class Router(ServedMaps maps, Settings settings) : PathAlgorithm, IDisposable
{
    private readonly PathAlgorithm serversOwn = MovementPath.OverrideAlgorithm ?? BitmapAStarAlgorithm.Instance;
    private readonly Query query = new();
    private readonly Search search = new();

    /// <summary>Whether the last route leads only up to a house or a door that keeps the mobile out.</summary>
    private bool isBarred;

    public ServedMaps Maps => maps;

    public Settings Settings => settings;

    public Statistics Statistics { get; private set; } = new();

    public Trial Trial { get; private set; } = new();

    /// <summary>The error after which all searches go to the server, if there has been one.</summary>
    public string? Fault { get; private set; }

    public void TakeOver() => MovementPath.OverrideAlgorithm = this;

    public void ResetCounts() => (Statistics, Trial) = (new(), new());

    /// <summary>Runs once a second, for the changes of which the server gives no notice.</summary>
    public void Watch()
    {
        try
        {
            MovementPath.OverrideAlgorithm ??= this;
            if (Fault is null)
            {
                maps.CheckTiles();
            }
        }
        catch (Exception error)
        {
            Stop(error);
        }
    }

    public override bool CheckCondition(Mobile m, Map map, Point3D start, Point3D goal) =>
        settings.Mode != Mode.Off && settings.IsInRange(start.ToPosition(), goal.ToPosition())
        || settings.Mode != Mode.On && serversOwn.CheckCondition(m, map, start, goal);

    public override ServerDirection[]? Find(Mobile m, Map map, Point3D start, Point3D goal)
    {
        if (settings.Mode == Mode.On && TryFind(m, map, start, goal, out var ours))
        {
            return ours;
        }

        var began = Stopwatch.GetTimestamp();
        var theirs = serversOwn.CheckCondition(m, map, start, goal) ? serversOwn.Find(m, map, start, goal) : null;
        var ticks = Stopwatch.GetTimestamp() - began;
        if (settings.Mode == Mode.Trial && TryFind(m, map, start, goal, out ours))
        {
            try
            {
                Trial.Compare(m, map, start, goal, ours, isBarred, theirs, ticks);
            }
            catch (Exception error)
            {
                Stop(error);
            }
        }

        return theirs;
    }

    /// <summary>
    /// Our own search. False if the server's must stand in for it; a null route says that there is none.
    /// </summary>
    public bool TryFind(Mobile mobile, Map map, Point3D start, Point3D goal, out ServerDirection[]? route)
    {
        route = null;
        var served = maps.Find(map);
        FallBack? reason;
        try
        {
            reason = Fault is not null ? FallBack.Error
                : served is null ? FallBack.Map
                : Serve(served, mobile, start, goal, out route);
        }
        catch (SwbException error) when (error.Kind is ErrorKind.Scene or ErrorKind.InvalidArgument)
        {
            reason = FallBack.Refused;
            served!.Sectors.Blocks.Forget();
            if (!served.HasLoggedRefusal)
            {
                served.HasLoggedRefusal = true;
                Log.Warning(
                    $"{map.Name}: {Log.Describe(error)} " +
                    "The server's own search takes such searches; only this first is logged.");
            }
        }
        catch (Exception error)
        {
            reason = FallBack.Error;
            Stop(error);
        }

        if (reason is { } why)
        {
            Statistics.Add(why);
        }

        return reason is null;
    }

    public void Dispose()
    {
        search.Dispose();
        query.Dispose();
    }

    private FallBack? Serve(ServedMap served, Mobile mobile, Point3D start, Point3D goal, out ServerDirection[]? route)
    {
        (route, isBarred) = (null, false);
        var began = Stopwatch.GetTimestamp();
        if (Movers.Of(mobile, served.Map) is not { } mover)
        {
            return FallBack.Mover;
        }

        var request = new Request(start.ToPosition(), goal.ToPosition(), mover) { OwnSerial = mobile.Serial.Value };
        if (!settings.IsInRange(request.Start, request.Goal))
        {
            return null;
        }

        request = settings.Limit(request);
        var outcome = Run(served, request, null, out route);
        if (route is not null && IsRefused(served, mobile, start))
        {
            // Where houses and doors leave no way, the first route stays. It takes the creature up to the barrier, and
            // taming and sheltering go on as they do with the server's own search.
            isBarred = true;
            if (!Houses.SealOff(mobile, served.Map, start, goal))
            {
                request = request with { Mover = mover with { Groups = Movers.KeptOut } };
                var second = Run(served, request, (mobile, start), out var wayRound);
                if (second == Outcome.Found || second == outcome)
                {
                    (route, outcome, isBarred) = (wayRound, second, false);
                }
            }
        }

        // In a trial the server's own search has recorded it.
        if (settings.Mode == Mode.On)
        {
            PathfindRecorder.RecordIfEnabled(mobile, served.Map, start, goal);
        }

        Statistics.Add(outcome, isBarred, Stopwatch.GetTimestamp() - began);
        return null;
    }

    private Outcome Run(ServedMap served, in Request request, (Mobile, Point3D)? barred, out ServerDirection[]? route)
    {
        served.Sectors.Barred = barred;
        served.Sectors.Doors.Clear();
        var outcome = search.Run(served.World, query, request, served.Sectors);
        var steps = search.Route;
        // A trial would count a part of a route as a whole one.
        var takesParts = settings.PartialRoutes && settings.Mode == Mode.On;
        route = !steps.IsEmpty && (outcome == Outcome.Found || takesParts) ? new ServerDirection[steps.Length] : null;
        for (var i = 0; i < route?.Length; i++)
        {
            route[i] = (ServerDirection)steps[i].Direction;
        }

        return outcome;
    }

    /// <summary>
    /// Whether a house or a door would refuse a step of the last search's route. Most routes are not refused,
    /// and being the cheapest of all, they are also the cheapest that is allowed. So most need no second search.
    /// </summary>
    private bool IsRefused(ServedMap served, Mobile mobile, Point3D start)
    {
        var (from, opensDoors) = (start, Doors.AreOpenedBy(mobile));
        foreach (var step in search.Route)
        {
            var to = step.To.ToPoint();
            if (Houses.Refuse(mobile, served.Map, from, to)
                || opensDoors && served.Sectors.Doors.Refuse(mobile, served.Map, from, to))
            {
                return true;
            }

            from = to;
        }

        return false;
    }

    private void Stop(Exception error)
    {
        if (Fault is null)
        {
            Fault = Log.Describe(error);
            Log.Warning($"{Fault} The server's own search is in use until the next restart.");
        }
    }
}
