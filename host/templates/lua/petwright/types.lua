---@meta
-- The types that the whole helper shares.

---Nil, a boolean, a number, a string, a list or a table with string keys. An Entity is written as its label.
---@alias pw.Json any

---Matches entities, such as `{ kind = "wolf", health = { max = 5 } }`. For "has no owner", write `{ owner = pw.null }`.
---@alias pw.Pattern table<string, pw.Json>

---Ticks, or text such as `"6s"`. There are 20 ticks in a second.
---@alias pw.Time integer|string

---One block is one unit, and y is up.
---@class pw.Position
---@field x number
---@field y number
---@field z number

---What guest.lua returns.
---@class pw.Guest
---@field manifest pw.Manifest
---@field start fun(start: pw.Start) Opens the guest's tables and registers its handlers.

---@class pw.Start
---@field cause "load"|"reload"|"fault"|"restart"
---@field config pw.Json It fits the manifest's schema.

---The guest's name, and all that it adds.
---@class pw.Manifest
---@field name string
---@field version? string
---@field description? string
---@field requires? table<string, string> By name, the guests that it needs, each with a range of versions.
---@field fuel? { base?: number, per_entity?: number }
---@field grants? ("blocks"|"spawn"|"entities"|"store"|"claim"|"redefine"|"clicks")[]
---@field tick_every? integer
---@field config? pw.Json A JSON Schema.
---@field claims? { pattern: pw.Pattern, priority: integer }[] The entities that it asks to drive.
---@field attributes? table<string, pw.AttributeSpec>
---@field commands? table<string, { description?: string, args?: pw.Json, permission?: string, grant?: string }>
---@field events? table<string, { keys: string[], subject?: string, other?: string }>
---@field species? table<string, pw.Json>
---@field blocks? table<string, pw.BlockSpec>
---@field items? string[]
---@field item_traits? table<string, "food"[]> By item, what it is.
---@field looks? pw.Json
---@field publishes? string[] The prefixes of the rows that other guests may query.

---@class pw.AttributeSpec
---@field holds { type: pw.AttributeType, min?: number, max?: number, default?: pw.Json, choices?: string[] }
---@field for? pw.Pattern The entities that show its default even if it was never set.

---@alias pw.AttributeType "flag"|"text"|"number"|"numbers"|"choice"|"item"|"entity"|"position"|"words"|"counts"

---@class pw.BlockSpec
---@field shape? "solid"|"open"|"stairs"|"fence"|"door"|"water"|"burning"|"unknown" The default is solid.
---@field bottom? number How far above the floor of its cell it starts. The default is 0.
---@field top? number How far above the floor of its cell it ends, up to 1.5. The default is 1.
---@field traits? pw.BlockTrait[] What it is, besides what follows from its shape.
---@field state? table<string, pw.Json> The keys that its state has, with their defaults.
---@field ranges? table<string, { min: number, max: number, whole?: boolean }> What the numbers in its state may be.

---@alias pw.BlockTrait "door"|"fence"|"soil"|"flammable"|"harmful"

---@class pw.Form
---@field fields pw.FormField[]
---@field title? string
---@field command? string The guest's command that takes the answer.
---@field submit? string The words on its button.
---@field context? pw.Json It comes back with the answer.

---@class pw.FormField
---@field text? string Text to read. Any other field has a `key`.
---@field key? string
---@field label? string
---@field value? boolean|number|string
---@field choices? (string|number|{ value: string|number, label: string })[]
---@field min? number
---@field max? number
---@field step? number
---@field max_length? integer
