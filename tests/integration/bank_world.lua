-- The world for test_durability.py. Each `trade` makes many changes, all derivable from the player's trade count, so
-- the output of `audit` reveals a partly applied trade, or a timer that fired twice or never.
local RETAINED_TRADE_COUNT = 3

local function apply_trade(actor, args)
  local vault = find("vault")
  local number = (actor.trades or 0) + 1
  actor.trades = number
  vault.gold = vault.gold - number
  actor.gold = (actor.gold or 0) + number

  actor.ledger = actor.ledger or {}
  actor.ledger[number] = { padding = ("x"):rep(args.size) }
  actor.ledger[number - RETAINED_TRADE_COUNT] = nil
  vault.trades[actor.name] = number

  spawn("coin", actor).number = number
  local coins = actor:contents()
  if #coins > RETAINED_TRADE_COUNT then
    coins[1]:destroy()
  end
  actor:move(find(number % 2 == 0 and "even" or "odd"))

  after(0.05, function()
    actor.settled = (actor.settled or 0) + 1
    actor.settled_sum = (actor.settled_sum or 0) + number
    actor:tell(("settled %s %d;"):format(actor.name, actor.settled))
  end)
  actor.location:emit(("traded %s %d;"):format(actor.name, number))
end

local function format_audit(actor)
  local vault, coins, ledger = find("vault"), {}, {}
  for i, coin in ipairs(actor:contents()) do
    coins[i] = coin.number
  end
  for number in pairs(actor.ledger or {}) do
    ledger[#ledger + 1] = number
  end
  local fields = {
    actor.trades or 0,
    actor.settled or 0,
    actor.settled_sum or 0,
    actor.gold or 0,
    vault.gold,
    vault.trades[actor.name] or 0,
    ('"%s"'):format(actor.location.name),
    ("[%s]"):format(table.concat(coins, ",")),
    ("[%s]"):format(table.concat(ledger, ",")),
  }
  return ("audit [%s];"):format(table.concat(fields, ","))
end

return {
  Def.Room({ Name = "even", Title = "Even", Start = true }),
  Def.Room({
    Name = "odd",
    Title = "Odd",
    Def.Thing({ Name = "vault", Brief = "a vault", Props = { gold = 0, trades = {} } }),
  }),
  Def.Thing({ Name = "coin", Brief = "a coin", Template = true }),
  Def.Verb({ Name = "trade", Roles = { { Name = "size", Kind = "number" } }, Effect = apply_trade, ToActor = "Done." }),
  Def.Verb({ Name = "audit", ToActor = format_audit }),
}
