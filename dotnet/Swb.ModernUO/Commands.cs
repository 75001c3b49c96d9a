using Server;
using Server.Spells;
using Server.Targeting;

namespace Swb.ModernUO;

/// <summary>The staff's commands.</summary>
internal sealed class Commands(Router router)
{
    public static void Register(Router router)
    {
        var commands = new Commands(router);
        CommandSystem.Register("Swb", AccessLevel.Administrator, commands.OnSwb);
        if (CommandSystem.Entries.TryGetValue("Path", out var path)
            && path.Handler.Method.DeclaringType == typeof(MovementPath))
        {
            CommandSystem.Entries.Remove("Path");
            CommandSystem.Register("Path", path.AccessLevel, commands.OnPath);
        }
    }

    [Usage("Swb [on|trial|off|reset|corrections]")]
    [Description("Shows how route searches have gone, changes whose routes are used, or writes swb-corrections.json.")]
    private void OnSwb(CommandEventArgs e) => Answer(e.Mobile, () => Run(e.GetString(0).ToLowerInvariant()));

    [Usage("Path")]
    [Description("Draws the server's own route to a targeted place, and gives the length of swb's.")]
    private void OnPath(CommandEventArgs e)
    {
        e.Mobile.BeginTarget(-1, true, TargetFlags.None, OnPathTarget);
        e.Mobile.SendMessage("Where to?");
    }

    /// <summary>The server's handler ends by clearing the override.</summary>
    private void OnPathTarget(Mobile from, object targeted) => Answer(from, () =>
    {
        var inCharge = MovementPath.OverrideAlgorithm;
        try
        {
            MovementPath.Path_OnTarget(from, targeted);
        }
        finally
        {
            MovementPath.OverrideAlgorithm = inCharge;
        }

        if (targeted is not IPoint3D goal)
        {
            return [];
        }

        // The server's handler aims at the foot of a plant or the top of an item, and not at the targeted point.
        SpellHelper.GetSurfaceTop(ref goal);
        if (!router.TryFind(from, from.Map, from.Location, new Point3D(goal), out var route))
        {
            return [];
        }

        return [route is null ? "swb finds no route." : $"swb finds a route of {route.Length} steps."];
    });

    private List<string> Run(string word)
    {
        switch (word)
        {
            case "":
                return Status();
            case "reset":
                router.ResetCounts();
                return ["swb's counts are back at 0."];
            case "corrections":
                router.Maps.CheckTiles();
                return router.Maps.TileDifferences.Any(tile => tile.CanBeCorrected)
                    ? [$"Wrote {router.Maps.WriteCorrections()}. The next boot bakes the maps with it."]
                    : ["The server's tile table has no difference that a corrections file could remove."];
            case var _ when Settings.ParseMode(word) is { } mode:
                router.Settings.Mode = mode;
                router.TakeOver();
                return [$"swb: {router.Settings}. To keep that after a restart, set swb.mode in modernuo.json."];
            default:
                return [$"Usage: {CommandSystem.Prefix}Swb [on|trial|off|reset|corrections]"];
        }
    }

    private List<string> Status()
    {
        List<string> lines = [$"swb: serving {router.Maps}; {router.Settings}.", .. router.Statistics.Lines()];
        if (router.Trial.HasRun)
        {
            lines.AddRange(router.Trial.Lines());
        }

        if (router.Maps.TileDifferences.Count > 0)
        {
            lines.Add($"swb: {router.Maps.DescribeTiles()}");
        }

        if (router.Fault is not null)
        {
            lines.Add($"Stopped by an error: {router.Fault}");
        }

        if (MovementPath.OverrideAlgorithm is { } other && other != router)
        {
            lines.Add($"A script has put {other.GetType().Name} in charge of routes.");
        }

        return lines;
    }

    /// <summary>An exception that left a command would stop the server.</summary>
    private static void Answer(Mobile to, Func<List<string>> work)
    {
        try
        {
            work().ForEach(line => to.SendMessage(line));
        }
        catch (Exception error)
        {
            Log.Warning(Log.Describe(error));
            to.SendMessage("swb: " + Log.Describe(error));
        }
    }
}
