using System.Runtime.CompilerServices;
using Server;
using Server.Mobiles;
using Server.Movement;
using ServerDirection = Server.Direction;

namespace Swb.ModernUO;

/// <summary>Compares our routes with the server's, and judges both by its step rule, houses and doors.</summary>
internal sealed class Trial
{
    /// <summary>A fault that keeps coming back must not fill the log.</summary>
    private const int MostLogged = 20;

    private readonly Times serverTimes = new();
    private long searches, same, cheaper, dearer, onlyOurs, onlyServers, neither;
    private long oursUnwalkable, oursBarred, serversUnwalkable, logged;

    public bool HasRun => searches > 0;

    public void Compare(
        Mobile mobile,
        Map map,
        Point3D start,
        Point3D goal,
        ServerDirection[]? ours,
        bool isBarred,
        ServerDirection[]? servers,
        long serverTicks)
    {
        searches++;
        serverTimes.Add(serverTicks);
        var (ourCost, serverCost) = (Walk(mobile, map, start, goal, ours), Walk(mobile, map, start, goal, servers));
        var fault = ours is not null && ourCost is null && !isBarred ? "the server refuses our route"
            : serverCost < (ourCost ?? int.MaxValue) ? "the server has the better route"
            : null;
        oursUnwalkable += ours is not null && ourCost is null ? 1 : 0;
        oursBarred += isBarred && ourCost is null ? 1 : 0;
        serversUnwalkable += servers is not null && serverCost is null ? 1 : 0;
        _ = (ourCost, serverCost) switch
        {
            (null, null) => neither++,
            (_, null) => onlyOurs++,
            (null, _) => onlyServers++,
            _ => ourCost == serverCost ? same++ : ourCost < serverCost ? cheaper++ : dearer++,
        };
        if (fault is not null && logged++ < MostLogged)
        {
            Log.Warning($"trial: {fault}: {mobile.GetType().Name} on {map.Name} from {start} to {goal}.");
        }
    }

    public IEnumerable<string> Lines() =>
    [
        $"Trial: {searches} searches. A walkable route from both {same + cheaper + dearer}, " +
        $"only from swb {onlyOurs}, only from the server {onlyServers}, from neither {neither}.",
        $"Of those from both, swb's was cheaper {cheaper}, the same {same}, dearer {dearer}.",
        $"Routes that cannot be walked: swb's {oursUnwalkable}, the server's {serversUnwalkable}.",
        $"Of swb's, {oursBarred} lead up to a house or a door that has no way round.",
        $"The server's times: {serverTimes}.",
    ];

    /// <summary>A route's cost, or null if there is none, it misses the goal, or a step would be refused.</summary>
    private static int? Walk(Mobile mobile, Map map, Point3D start, Point3D goal, ServerDirection[]? route)
    {
        if (route is null)
        {
            return null;
        }

        // Of two floors on a cell, the rule takes the one nearer the mobile's own height, wherever the step starts. So
        // the mobile is lent each step's height, by its field, which the game does not notice.
        ref var location = ref LocationOf(mobile);
        var ownLocation = location;
        var before = (MovementImpl.AlwaysIgnoreDoors, MovementImpl.IgnoreMovableImpassables, MovementImpl.Goal);
        try
        {
            MovementImpl.IgnoreMovableImpassables = mobile is BaseCreature { CanMoveOverObstacles: true };
            MovementImpl.Goal = goal;
            MovementImpl.AlwaysIgnoreDoors = mobile is BaseCreature { CanOpenDoors: true };
            var (from, cost, doors, reach) = (start, 0, new Doors(), route.Length + 2);
            if (Doors.AreOpenedBy(mobile))
            {
                doors.Gather(map, new Rectangle2D(start.X - reach, start.Y - reach, 2 * reach + 1, 2 * reach + 1));
            }

            foreach (var direction in route)
            {
                location = new Point3D(location.X, location.Y, from.Z);
                var (x, y) = (from.X, from.Y);
                Movement.Offset(direction, ref x, ref y);
                var lands = Movement.CheckMovement(mobile, map, from, direction, out var z);
                var to = new Point3D(x, y, z);
                if (!lands || Houses.Refuse(mobile, map, from, to) || doors.Refuse(mobile, map, from, to))
                {
                    return null;
                }

                (from, cost) = (to, cost + ((int)direction % 2 == 1 ? 14 : 10));
            }

            // For some far goals the server gives a route that ends elsewhere.
            return (from.X, from.Y) == (goal.X, goal.Y) ? cost : null;
        }
        finally
        {
            location = ownLocation;
            (MovementImpl.AlwaysIgnoreDoors, MovementImpl.IgnoreMovableImpassables, MovementImpl.Goal) = before;
        }
    }

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "m_Location")]
    private static extern ref Point3D LocationOf(Mobile mobile);
}
