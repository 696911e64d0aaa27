# Writes the figures that the tests compare with. In this folder: Rscript make.R
# USArrests and swiss come with R. Needs FactoMineR, psych, cluster and jsonlite.
write.csv(USArrests, "usarrests.csv")
table <- cbind(swiss, faith = ifelse(swiss$Catholic > 50, "catholic", "protestant"))
write.csv(table, "swiss.csv")

by_prcomp <- function(data, scale) {
  fit <- prcomp(data, scale. = scale)
  list(eigenvalues = fit$sdev^2, loadings = fit$rotation, scores = fit$x)
}
active <- swiss[, -1]
facto <- FactoMineR::PCA(table, quanti.sup = 1, quali.sup = 7, ncp = 3, graph = FALSE)
arrests <- FactoMineR::PCA(USArrests, graph = FALSE)
unrotated <- psych::principal(USArrests, 2, rotate = "none")
wide <- suppressWarnings(psych::principal(swiss[1:5, ], 2, rotate = "none"))
three <- prcomp(active, scale. = TRUE, rank. = 3)
rotated <- varimax(three$rotation %*% diag(three$sdev[1:3]), eps = 1e-14)
oblique <- promax(unclass(rotated$loadings), m = 4)
by_size <- order(-colSums(unclass(oblique$loadings)^2))
between <- solve(crossprod(oblique$rotmat))
means <- { set.seed(1); kmeans(three$x, 3, nstart = 200) }

writeLines(jsonlite::toJSON(digits = 13, list(
  versions = list(R = format(getRversion()), FactoMineR = format(packageVersion("FactoMineR")),
                  psych = format(packageVersion("psych"))),
  standardised = by_prcomp(USArrests, TRUE),
  centred = by_prcomp(USArrests, FALSE),
  logged = by_prcomp(log(USArrests), TRUE),
  pareto = by_prcomp(USArrests, sqrt(sapply(USArrests, sd))),
  shares = by_prcomp(USArrests / rowSums(USArrests), FALSE),
  factominer = list(eigenvalues = arrests$eig[, 1], loadings = arrests$var$coord, scores = arrests$ind$coord),
  psych = list(eigenvalues = unrotated$values, loadings = unclass(unrotated$loadings), scores = unrotated$scores),
  psych_wide = list(loadings = unclass(wide$loadings), scores = wide$scores),
  swiss = list(
    correlations = facto$var$cor, contributions = facto$var$contrib, cos2 = facto$var$cos2,
    row_contributions = facto$ind$contrib, row_cos2 = facto$ind$cos2,
    supplementary = facto$quanti.sup$cor, eta2 = facto$quali.sup$eta2,
    varimax = unclass(rotated$loadings),
    psych_varimax = unclass(psych::principal(active, 3, rotate = "varimax")$loadings),
    promax = unclass(oblique$loadings)[, by_size], promax_correlations = between[by_size, by_size],
    varimax_scores = psych::principal(active, 3, rotate = "varimax")$scores,
    kmo = psych::KMO(active)$MSA, bartlett = psych::cortest.bartlett(cor(active), 47),
    communalities = psych::principal(active, 3, rotate = "none")$communality,
    alpha = psych::alpha(active[1:3], keys = "Agriculture", warnings = FALSE)$total$raw_alpha,
    clusters = means$cluster, silhouette = mean(cluster::silhouette(means$cluster, dist(three$x))[, 3]),
    t2 = mahalanobis(three$x, rep(0, 3), cov(three$x)),
    q = rowSums((scale(active) - three$x %*% t(three$rotation))^2),
    t2_limit = 46^2 / 47 * qbeta(0.95, 3 / 2, 43 / 2)
  )
)), "r.json")
