-- A receipt makes a write safe to send twice. It is the call's last key, and holds the first reply in MessagePack.
-- @include include/envelope

-- As `read_receipt`, for a script that has read the key along with others.
local function parse_receipt(receipt)
  return receipt and cmsgpack.unpack(receipt)
end

-- Returns what an earlier copy of the call has saved, or false.
local function read_receipt()
  local receipt = redis.call('GET', KEYS[#KEYS])
  return parse_receipt(receipt)
end

local function save_receipt(values)
  redis.call('SET', KEYS[#KEYS], cmsgpack.pack(values), 'PXAT', ARGV[KEEP_UNTIL])
end

-- Returns the reply to a call that must not run, since it has run before or its status is not OK. A call that has run
-- gets its first reply even when it is late. Returns nothing if the call may run, and it must then save its receipt.
local function early_reply(receipt, status, now)
  if receipt and status ~= UNEXPECTED_SERVER then
    receipt[2] = now
    return receipt
  elseif status ~= OK then
    return {status, now}
  end
end
