using System;
using Server;
using Server.Movement;

namespace SwbPlugin
{
    /// <summary>
    /// Every map that the server has. A world begins blank, and gets each block from the server when a search first reads
    /// it. So the library reads no client file, and holds only the places where creatures have searched.
    /// </summary>
    internal sealed class LiveMaps : ServedMaps
    {
        private readonly LiveTiles tiles = new LiveTiles();

        /// <summary>By the map's index.</summary>
        private readonly ServedMap[] served = new ServedMap[Map.Maps.Length];

        /// <summary>The class that takes steps, and its rules if they are known.</summary>
        private string stepClass;
        private uint? rules;

        public LiveMaps()
        {
            Refresh();
        }

        public override ServedMap Find(Map map)
        {
            if (rules == null || (uint)map.MapIndex >= (uint)served.Length)
            {
                return null;
            }

            var known = served[map.MapIndex];
            if (known != null && known.Map == map)
            {
                return known;
            }

            Close(map.MapIndex);
            IntPtr world;
            Library.Check(Native.swb_world_new(
                (uint)map.MapID, (uint)map.Width, (uint)map.Height, rules.Value,
                ref tiles.Land[0], (IntPtr)tiles.Land.Length, ref tiles.Items[0], (IntPtr)tiles.Items.Length,
                out world));
            return served[map.MapIndex] = new ServedMap(map, world);
        }

        public override void Refresh()
        {
            var name = StepClass();
            var hasOtherRules = name != stepClass;
            if (hasOtherRules)
            {
                stepClass = name;
                rules = RulesOf(name);
                Host.HasFastSteps = name == "FastMovementImpl";
                if (rules == null)
                {
                    Log.Warning(Remark());
                }
            }

            if (tiles.Refresh() || hasOtherRules)
            {
                for (var index = 0; index < served.Length; index++)
                {
                    Close(index);
                }
            }
        }

        public override string Remark()
        {
            return rules != null ? null
                : "steps are taken by " + stepClass + ", whose rules swb does not know. " +
                    "The server's own search is in use.";
        }

        public override string WriteCorrections()
        {
            return "This server reads no bake, so it needs no corrections file.";
        }

        public override string ToString()
        {
            return rules == null ? "no map"
                : "every map, by the rules of " + (Host.IsServUO ? "ServUO" : "RunUO") + "'s " + stepClass;
        }

        /// <summary>The class that takes steps. A FastMovementImpl that is switched off leaves them to MovementImpl.</summary>
        public static string StepClass()
        {
            if (Movement.Impl == null)
            {
                return "nothing";
            }

            var type = Movement.Impl.GetType();
            var isEnabled = type.Name == "FastMovementImpl" ? type.GetField("Enabled") : null;
            return isEnabled != null && false.Equals(isEnabled.GetValue(Movement.Impl)) ? "MovementImpl" : type.Name;
        }

        private static uint? RulesOf(string stepClass)
        {
            const uint Fast = Native.SWB_RULE_NO_MOBILES | Native.SWB_RULE_MOVABLE_SURFACES;
            var common = (Host.IsServUO ? Native.SWB_SERVUO_RULES : Native.SWB_RUNUO_RULES)
                & ~(Fast | Native.SWB_RULE_MOBILES_ALWAYS);
            switch (stepClass)
            {
                case "FastMovementImpl":
                    return common | Fast;
                case "MovementImpl":
                    return common
                        | (Host.GoalProperty == null ? Native.SWB_RULE_NO_MOBILES : Native.SWB_RULE_MOBILES_ALWAYS);
                default:
                    return null;
            }
        }

        private void Close(int index)
        {
            var closed = served[index];
            if (closed != null)
            {
                served[index] = null;
                closed.FreeDesigns();
                Library.Check(Native.swb_world_free(closed.World));
            }
        }
    }
}
