-- Sends the requests of a file, each after a line with its length, and starts again at the end.
-- In a flow those are only the first steps, and each reply queues the steps that follow it.
local file, flow
local queue, head, tail = {}, 1, 0
local shoppers = {} -- by ID: their cookie, and what they will type
sent, finished = 0, 0

local function push(path, shopper, form)
  local headers = { Host = "shop", Cookie = shopper.cookie, ["Content-Type"] = form and "application/x-www-form-urlencoded" }
  tail = tail + 1
  queue[tail] = wrk.format(form and "POST" or "GET", path, headers, form)
end

local function field(page, name)
  local start = page:find('name="' .. name .. '" value="', 1, true)
  return start and page:match('value="([^"]*)"', start)
end

local function follow(_, headers, page)
  local location, cookie = headers["Location"], headers["Set-Cookie"] -- wrk keeps the last, which is the guest's
  if location then
    local shopper = shoppers[cookie:match("=(%w+)")]
    push(location, shopper)
    if location == "/cart" then push("/checkout", shopper) end
  elseif page:find('data-page="order"', 1, true) then
    finished = finished + 1
  elseif field(page, "request_id") then
    local id = field(page, "request_id")
    local shopper = shoppers[id:match("%.(%w+)")]
    push("/checkout", shopper, "request_id=" .. id .. "&lines=" .. field(page, "lines") .. "&" .. shopper.typed)
  end
end

function init(args)
  file, flow = assert(io.open(args[1], "rb")), args[2] == "true"
  response = flow and follow or nil
end

function request()
  sent = sent + 1
  if head <= tail then
    local next = queue[head]
    queue[head], head = nil, head + 1
    return next
  end
  local length = file:read("*l") or file:seek("set") and file:read("*l")
  local text = file:read(tonumber(length))
  if flow then
    local guest, id, typed = text:match("Cookie: ([^=]+=(%w+)[^\r]*)\r\nTyped: ([^\r]*)")
    shoppers[id] = { cookie = guest, typed = typed }
  end
  return text
end

local thread
function setup(t) thread = t end

function done(summary, latency)
  local e = summary.errors
  io.write(string.format('outcome {"Seconds":%f,"P50":%d,"P99":%d,"Longest":%d,"Sent":%d,"Answered":%d,"Refused":%d,"Failed":%d,"Finished":%d}',
    summary.duration / 1e6, latency:percentile(50), latency:percentile(99), latency.max, thread:get("sent"), summary.requests,
    e.status, e.connect + e.read + e.write + e.timeout, thread:get("finished")))
end
