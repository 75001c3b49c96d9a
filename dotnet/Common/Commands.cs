using System;
using System.Collections.Generic;
using Server;
using Server.Commands;
using Server.Spells;
using Server.Targeting;

namespace SwbPlugin
{
    /// <summary>The staff's commands.</summary>
    internal sealed class Commands
    {
        private const string Usage = "Swb [on|trial|off|reset|corrections|snapshot|stuck]";

        /// <summary>Null if the server booted without the plug-in's routes.</summary>
        private readonly Router router;

        private Commands(Router router)
        {
            this.router = router;
        }

        public static void Register(Router router)
        {
            var commands = new Commands(router);
            CommandSystem.Register("Swb", AccessLevel.Administrator, commands.OnSwb);
            CommandEntry path;
            if (router != null && CommandSystem.Entries.TryGetValue("Path", out path)
                && path.Handler.Method.DeclaringType == typeof(MovementPath))
            {
                CommandSystem.Entries.Remove("Path");
                CommandSystem.Register("Path", path.AccessLevel, commands.OnPath);
            }
        }

        [Usage(Usage)]
        [Description("Shows how searches have gone, changes whose are used, takes a snapshot or lists stuck places.")]
        private void OnSwb(CommandEventArgs e)
        {
            Reply(e.Mobile, () => Run(e.Mobile, e.GetString(0).ToLowerInvariant()));
        }

        [Usage("Path")]
        [Description("Draws the server's own route to a targeted place, and gives the length of swb's.")]
        private void OnPath(CommandEventArgs e)
        {
            e.Mobile.BeginTarget(-1, true, TargetFlags.None, (from, target) => Reply(from, () => Draw(from, target)));
            e.Mobile.SendMessage("Where to?");
        }

        private IEnumerable<string> Draw(Mobile from, object target)
        {
            // The server's handler ends by clearing the override.
            var inCharge = MovementPath.OverrideAlgorithm;
            try
            {
                MovementPath.Path_OnTarget(from, target);
            }
            finally
            {
                MovementPath.OverrideAlgorithm = inCharge;
            }

            var goal = target as IPoint3D;
            if (goal == null)
            {
                yield break;
            }

            // The server's handler aims at the foot of a plant or the top of an item, and not at the targeted point.
            SpellHelper.GetSurfaceTop(ref goal);
            Answer answer;
            if (router.TryFind(from, from.Map, from.Location, new Point3D(goal), out answer))
            {
                yield return answer.Route == null
                    ? "swb finds no route."
                    : "swb finds a route of " + answer.Route.Length + " steps.";
            }
        }

        private IEnumerable<string> Run(Mobile staff, string word)
        {
            if (word == "snapshot" || word == "stuck")
            {
                return word == "stuck" ? LiveWorld.ListStuck(staff) : LiveWorld.TakeSnapshot(staff);
            }

            if (router == null)
            {
                return new[] { "The server's own search is in use until a restart. The log of its boot says why." };
            }

            switch (word)
            {
                case "":
                    return Status();
                case "reset":
                    router.ResetCounts();
                    return new[] { "swb's counts are back at 0." };
                case "corrections":
                    return new[] { router.Maps.WriteCorrections() };
                default:
                    return new[] { ChangeMode(Settings.ParseMode(word)) };
            }
        }

        private string ChangeMode(Mode? mode)
        {
            if (mode == null)
            {
                return "Usage: " + CommandSystem.Prefix + Usage;
            }

            router.Settings.Mode = mode.Value;
            router.TakeOver();
            return "swb: " + router.Settings + ". To keep that after a restart, set swb.mode in " +
                Host.SettingsFile + ".";
        }

        private List<string> Status()
        {
            var lines = new List<string> { "swb: serving " + router.Maps + "; " + router.Settings + "." };
            lines.AddRange(router.Statistics.Lines());
            if (router.Trial.HasRun)
            {
                lines.AddRange(router.Trial.Lines());
            }

            if (router.Maps.Remark() != null)
            {
                lines.Add("swb: " + router.Maps.Remark());
            }

            if (router.Fault != null)
            {
                lines.Add("Stopped by an error: " + router.Fault);
            }

            var inCharge = MovementPath.OverrideAlgorithm;
            if (inCharge != null && inCharge != router)
            {
                lines.Add("A script has put " + inCharge.GetType().Name + " in charge of routes.");
            }

            return lines;
        }

        /// <summary>An exception that left a command would stop the server.</summary>
        private static void Reply(Mobile to, Func<IEnumerable<string>> work)
        {
            try
            {
                foreach (var line in work())
                {
                    to.SendMessage(line);
                }
            }
            catch (Exception error)
            {
                Log.Warning(Log.Describe(error));
                to.SendMessage("swb: " + Log.Describe(error));
            }
        }
    }
}
