-- The verbs that wear, remove, wield and unwield.
local inventory = LoadActor "../../lib/inventory.lua"

---@param being Object
---@param placement string
---@param slot string?
---@return Object?
local function find_equipped_item(being, placement, slot)
  for _, item in ipairs(being:contents()) do
    if item.placement == placement and (not slot or item.wearable == slot) then
      return item
    end
  end
end

---@param placement string|false
---@return VerbScript
local function make_placement_effect(placement)
  return function(_, args)
    args.what:split(1)
    args.what.placement, args.what.offered_to = placement, nil
  end
end

return {
  Unrestricted = true,
  Def.Verb {
    Name = "wear",
    Words = { "wear", "put on", "don" },
    Roles = { { Name = "what", Has = "wearable", Where = "held", Lacks = "placement", Many = true } },
    ---@type VerbScript
    Check = function(actor, args)
      if not args.what.wearable then
        return false, markup "You can't wear {what}."
      end
      local equipped = find_equipped_item(actor, "worn", args.what.wearable)
      if equipped then
        return false, actor:render(markup "You are already wearing {what}.", { what = equipped })
      end
      return inventory.ensure_held(actor, args)
    end,
    Effect = make_placement_effect "worn",
    Message = "{actor} {~put} on {what}.",
    Group = "Things",
    Usage = "wear CLOTHING",
    Help = "Put something on. You can wear one thing on each part of you.",
  },
  Def.Verb {
    Name = "unwear",
    Words = { "remove", "take off", "doff", "unwear" },
    Roles = { { Name = "what", Has = "wearable", Where = "held", Many = true } },
    ---@type VerbScript
    Check = function(actor, args)
      return args.what.location == actor and args.what.placement == "worn", markup "You aren't wearing {what}."
    end,
    Effect = make_placement_effect(false),
    Message = "{actor} {~take} off {what}.",
    Group = "Things",
    Usage = "remove CLOTHING",
    Help = "Take something off.",
  },
  Def.Verb {
    Name = "wield",
    Words = { "wield", "draw", "hold", "equip" },
    Roles = { { Name = "what", Has = "wieldable", Where = "held" } },
    ---@type VerbScript
    Check = function(actor, args)
      if not args.what.wieldable then
        return false, markup "You can't wield {what}."
      end
      local equipped = find_equipped_item(actor, "wielded")
      if equipped then
        return false, actor:render(markup "You are already wielding {what}.", { what = equipped })
      end
      if args.what.placement == "worn" then
        return inventory.check_transferable(actor, args)
      end
      return inventory.ensure_held(actor, args)
    end,
    Effect = make_placement_effect "wielded",
    Message = "{actor} {~wield} {what}.",
    Group = "Things",
    Usage = "wield THING",
    Help = "Hold a weapon or a tool, ready for use.",
  },
  Def.Verb {
    Name = "unwield",
    Words = { "unwield", "sheathe", "lower", "put away" },
    Roles = { { Name = "what", Optional = true, Has = "wieldable", Where = "held" } },
    ---@type VerbScript
    Infer = function(actor, args)
      args.what = args.what or find_equipped_item(actor, "wielded")
    end,
    ---@type VerbScript
    Check = function(actor, args)
      if not args.what then
        return false, "You aren't wielding anything."
      end
      return args.what.location == actor and args.what.placement == "wielded", markup "You aren't wielding {what}."
    end,
    Effect = make_placement_effect(false),
    Message = "{actor} {~lower} {what:owned}.",
    Group = "Things",
    Usage = "unwield [THING]",
    Help = "Stop wielding something.",
  },
}
