# A (1+1) evolution strategy with the one-fifth success rule. It asks for one point at a time.
#
#   evolvebench compare 'exec:Rscript examples/one_plus_one.R' de --problem bbob:3

# The client: copy this function.
serve <- function(optimize) {
  input <- file("stdin", "r")
  say <- function(...) { cat(..., "\n"); flush(stdout()) }
  f <- function(x) {
    say("eval", sprintf("%.17g", x))
    answer <- readLines(input, 1)
    if (answer == "stop") invokeRestart("end_run")
    as.numeric(answer)
  }
  while (length(line <- readLines(input, 1))) {
    numbers <- as.numeric(strsplit(line, " ")[[1]][-1])
    box <- matrix(numbers[-(1:3)], ncol = 2)
    withRestarts(optimize(f, box[, 1], box[, 2], numbers[2], numbers[3]), end_run = function() NULL)
    say("done")
  }
}

one_plus_one <- function(f, lower, upper, budget, seed) {
  set.seed(seed)
  x <- runif(length(lower), lower, upper)
  best <- f(x)
  step <- 0.2
  for (i in seq_len(budget - 1)) {
    y <- pmin(pmax(x + step * (upper - lower) * rnorm(length(x)), lower), upper)
    value <- f(y)
    if (value <= best) {
      x <- y
      best <- value
      step <- min(step * 1.5, 1)
    } else {
      step <- step / 1.5^0.25
    }
  }
}

serve(one_plus_one)
