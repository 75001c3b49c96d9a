// The shapes of the server's answers, for the type checker. The page does not load this file.

/**
 * @typedef {[x: number, y: number, z: number]} Position
 * @typedef {[x: number, y: number] | Position} Spot A cell, with or without a height.
 * @typedef {[west: number, north: number, east: number, south: number]} Box Its first and last cells.
 * @typedef {"top" | "lowest" | number} Floor
 * @typedef {"item" | "door" | "multi" | "mobile"} Thing
 *
 * @typedef {{ version: number, reading: number, activity: "watching" | "waiting" | "reading", problems: string[] }} News
 * @typedef {{ name: string, within: string, map: number, at?: Position, boxes?: Box[] }} Name A place or a region.
 * @typedef {{ colour: [number, number, number], label: string }} KeyEntry
 * @typedef {{ maps: { index: number, name: string }[], names: Name[], warnings: string[],
 *   key: Record<"ground" | "terrain" | "things" | "regions", KeyEntry[]> }} Shard
 *
 * @typedef {{ at: Position, entries: string[], boxes: Box[], source: string }} Spawner
 * @typedef {{ at: Position, to: Position, toMap: number | null, source: string }} Teleporter
 * @typedef {{ index: number, edition: number, width: number, height: number, spawners: Spawner[],
 *   teleporters: Teleporter[], changed: { count: number, groups: { box: Box, count: number }[] } | null,
 *   warnings: string[] }} Facet One map, as it is now.
 * @typedef {{ heights: (number | null)[], looks: string[], open: number[], oneWay: number[],
 *   things: (Thing | null)[] }} Square
 * @typedef {{ isKnown: boolean, count: number,
 *   areas: { kind: "cut-off" | "joined", at: Position, size: number }[] }} RegionChanges
 *
 * @typedef {{ kind?: string, id: number, name: string, z: number, flags: string[],
 *   decoration?: { type: string, file: string, line: number } }} TileReport
 * @typedef {{ direction: string, landing: number | null, blocked?: { kind: string, reason: string } }} StepReport
 * @typedef {{ x: number, y: number, land: TileReport & { low: number, high: number, present: boolean },
 *   tiles: (TileReport & { top: number })[], mobiles: number[], surfaces: number[], no_surface?: string,
 *   floors: { z: number, steps: StepReport[] }[] }} Report
 * @typedef {{ z: number, nearest: Position | null, regionSize: number | null, report: Report }} Inspection
 *
 * @typedef {{ outcome: "found" | "unreachable" | "gave-up", start: Position, goal: Position, cost: number,
 *   isCheapest: boolean, positions: Position[], floorChanges: { from: number, at: Position }[], reasons: string[],
 *   enclosed: Position | null }} Journey
 *
 * @typedef {{ key: string, kind: string, severity: string, at: Position | null, text: string, remedy: string | null,
 *   sources: string[], accepted: string | null }} Finding
 * @typedef {{ places: Position[], pocket: Position[], boxes: Box[] }} FindingShape
 */

/**
 * An answer that has been asked for. With neither field, it is on its way.
 * @template T
 * @typedef {{ value?: T, error?: string }} Answer
 */

export {};
