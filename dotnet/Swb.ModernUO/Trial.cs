using System.Runtime.CompilerServices;
using Server;
using Server.Mobiles;
using Server.Movement;
using ServerDirection = Server.Direction;

namespace Swb.ModernUO;

/// <summary>Compares our routes with the server's, and walks both by the server's own step rule.</summary>
internal sealed class Trial
{
    /// <summary>A fault that keeps coming back must not fill the log.</summary>
    private const int MostLogged = 20;

    private readonly Times serverTimes = new();
    private long searches, same, cheaper, dearer, onlyOurs, onlyServers, neither;
    private long oursUnwalkable, serversUnwalkable, logged;

    public bool HasRun => searches > 0;

    public void Compare(
        Mobile mobile,
        Map map,
        Point3D start,
        Point3D goal,
        ServerDirection[]? ours,
        ServerDirection[]? servers,
        long serverTicks)
    {
        searches++;
        serverTimes.Add(serverTicks);
        var (ourCost, serverCost) = (Walk(mobile, map, start, goal, ours), Walk(mobile, map, start, goal, servers));
        var fault = ours is not null && ourCost is null ? "the server's rule refuses our route"
            : serverCost < (ourCost ?? int.MaxValue) ? "the server has the better route"
            : null;
        oursUnwalkable += ours is not null && ourCost is null ? 1 : 0;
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
        $"The server's times: {serverTimes}.",
    ];

    /// <summary>A route's cost, or null if there is no route or the server's rule refuses one of its steps.</summary>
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
            var creature = mobile as BaseCreature;
            MovementImpl.AlwaysIgnoreDoors = creature?.CanOpenDoors == true;
            MovementImpl.IgnoreMovableImpassables = creature?.CanMoveOverObstacles == true;
            MovementImpl.Goal = goal;
            var (x, y, z, cost) = (start.X, start.Y, start.Z, 0);
            foreach (var direction in route)
            {
                location = new Point3D(location.X, location.Y, z);
                if (!Movement.CheckMovement(mobile, map, new Point3D(x, y, z), direction, out z))
                {
                    return null;
                }

                Movement.Offset(direction, ref x, ref y);
                cost += (int)direction % 2 == 1 ? 14 : 10;
            }

            return cost;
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
