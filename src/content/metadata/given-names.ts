// Tells "Anna Quill" from "Wedding Planning" where no markup does. Names that are also common words are left out.
import { setOf, squeeze } from '../page/words.ts';

const GIVEN_NAMES =
  setOf(`aaron abby abdul abdullah abhishek abigail achim adam aditi aditya adrian adriana adrien agata agnes
  agnieszka agustín ahmed ahmet aidan aileen aimee aisha ajay akash akira alain alan alba albert alberto albrecht
  alejandra alejandro aleksander aleksandra alena alessandra alessandro alessia alessio alex alexa alexander alexandra
  alexandre alexei alexis alfonso alfred alfredo ali alice alicia alina alisa alison alissa allan allison almut alois
  álvaro alyssa amanda amelia amelie amina amir amit amy ana anand anastasia anders andré andrea andreas andreea
  andrei andrej andrés andrew andrey andrzej andy angela ángeles angelica angelika angelina anika anil anita anja anjali anke
  ankit ann anna annabel annabelle annalena anne annegret anneke anneliese annemarie annett annette annie annika
  anselm ansgar anthony antje antoine anton antonella antonia antonio antti anupam anya ariane arianna ariel arjun
  armin arnaud arndt arne arno arnold arnulf arthur artur arturo arun ashish ashley ashok astrid audrey aurélie
  aurélien axel ayşe barbara bärbel barry bartosz bastian beata beate beatrice beatrix beatriz becky ben benedikt
  benjamin benoît berit bernadette bernard bernardo bernd bernhard bert berthold bertram bertrand beth bethany betsy
  bettina betty beverly bianca birger birgit birgitta birte björn bjørn blanca bob bodo bogdan bonnie boris brad
  bradley bram brandon brenda brendan brent brett brian bridget brigitte britt britta brittany bruce bruno bryan burak
  burkhard caitlin caleb camila camilla camille cara carina carl carla carlo carlos carmen carol carola carole carolin
  carolina caroline carolyn carrie carsten caspar cassandra catalina catarina caterina catharina catherine cathrin
  cathy cécile cecilia cédric céline cem césar chantal charles charlie charlotte cheryl chiara chloe chris christa
  christel christian christiana christiane christin christina christine christof christoph christophe christopher
  cindy claas claire clara clarissa claude claudia claudio claus clemens clément cody colin colleen connie connor
  conny conrad constantin constanze cora cordula corey corinna corinne cornelia cory cosima courtney craig cristian
  cristina curtis cynthia dagmar damian damien dan dana daniel daniela daniele danielle danilo danny daphne daria
  dario darius darren daryl dave david davide debbie deborah debra deepak delphine denis denise deniz dennis derek
  désirée detlef diana diane didier diego dieter dietmar dietrich dimitri dina dirk divya dmitri dmitry domenico
  dominic dominik dominika dominique don donald donna doreen doris dorota dorothea dorothee dorothy doug douglas
  dustin dylan eberhard eckart eckhard eddie edgar edith edmund eduard eduardo edward edwin eileen ekaterina elaine
  eleanor elena eleni eleonora elias elif elin elisa elisabeth elise eliza elizabeth elke ella ellen ellie elmar
  élodie elsa elvira emanuel emanuele emil emilia emilie emilio emily emine emma emmanuel emmanuelle emre enrico
  enrique erhard eric erica erich erik erika erin ernesto ernst erwin esteban esther ethan étienne eugen eugene eva
  evan evelyn evelyne evgenia ewa ewald fabian fabiana fabien fabienne fabio fabrice fabrizio falk falko fanny fatih
  fatima federica federico felicia felicitas felipe felix ferdinand fernanda fernando filip filipe filippo fiona
  flavia flavio florian frances francesca francesco francis francisco franco françois frank franz franziska frauke
  fred frédéric frederick frederik fredrik freya frida frieda friedemann friederike friedhelm friedrich fritz gabi
  gabriel gabriela gabriele gabriella gaby gail gareth gary gaurav gavin gemma geoff geoffrey georg george georges
  georgina gerald geraldine gérard gerd gerda gereon gerhard gerlinde gernot gerrit gert gertrud gesa gesine giacomo
  gianluca gianni gilbert gilles gillian gina giorgia giorgio giovanna giovanni gisela giulia giulio giuseppe glenn
  gloria gonzalo göran gordon gottfried graham greg grégoire gregor gregory greta grit grzegorz gudrun guido guilherme
  guillaume guillermo gunnar gunter günter gunther günther gustav gustavo gwen hagen hakan halil hanna hannah hanne
  hannelore hannes hanno hanns hans hansjörg harald harriet harry hartmut hasan hassan hauke hayley heather héctor
  hedwig heidi heike heiko heiner heinrich heinz helen helena helene helga helge helmut hendrik henk henner henning
  henri henriette henrik henrike henrique henry herbert hermann hervé hilary hilde hildegard hilke hiroshi holger
  horst howard hubert hubertus hugh hugo hussein ian ibrahim ida ignacio igor ilaria ilka ilona ilse imke imran ina
  ines inés inga inge ingeborg ingmar ingo ingrid inka insa ira irene irina iris irmgard isaac isabel isabell isabella
  isabelle ismail ivan ivana ivo ivonne izabela jacek jack jackie jacob jacqueline jacques jaime jake jakob jakub
  james jamie jan jana jane janet janice janina janine janis janna janne jannik jannis janusz jared jasmin jasmine
  jason jasper javier jean jeanette jeanne jeannette jeff jeffrey jelena jenna jennifer jenny jens jeremy jeroen
  jérôme jerry jesper jess jesse jessica jill jillian jim jimmy jiří joachim joan joana joanna joanne joão joaquín
  jochen jody joe joel joerg joey johan johann johanna johannes john johnny jolanta jon jonas jonathan joost jordi
  jörg jorge jörgen joris jörn joscha josé josef josefine joseph josephine josh joshua jost joy joyce juan judith judy
  juergen jule jules julia julian juliana juliane julie julien juliette julio julius jürgen juri justin justine justus
  justyna jutta kai kaitlin kamil kamila kara karan karen karin karina karl karla karol karolin karolina karoline
  karsten kasper katarina katarzyna kate katerina katharina katharine katherine kathleen kathrin kathryn kathy katia
  katie katja katrin katrina katy kay kayla keira keith kelly kelsey ken kenneth kenny kerry kerstin kevin kieran
  kilian kim kimberly kira kiran kirk kirsten kirstin kjell klara klaus knut konrad konstantin konstanze korbinian
  kris krista kristen kristian kristin kristina kristine krzysztof kurt kyle lana lara larissa larry lars lasse laura
  laure lauren laurence laurent laurenz laurie lawrence lea leah leandro leif leila lena lene lennart leo leon leonard
  leonardo leonhard leonie leopold lesley leslie leticia lia liam liane lidia lilian liliana lilli lily lina linda
  lindsay lindsey linus lionel lisa liv livia liz lizzie logan loïc lorena lorenz lorenzo lori lothar lotta lotte
  louis louisa louise luana luc luca lucas lucia luciana luciano lucie lucy ludger ludovic ludwig luigi luis luisa
  luise luiz lukas luke lutz lydia lynn lynne maarten maciej madeleine madeline mads magda magdalena maggie magnus
  maik maike maja malcolm malin malte mandy manfred manish manoj manon manuel manuela mara marc marcel marcela marcelo
  marcia marcin marco marcos marcus mareike marek maren margaret margarete margarita margit margot margret maria maría
  marian mariana marianna marianne mariano marie marieke marilyn marina mario marion marisa marissa marit marita
  marius mariusz mark marko markus marleen marlen marlene marlies marlon marta martha martijn martin martina martine
  marvin mary maryam massimo mateo mateusz mathias mathieu mathilde mats matt matteo matthew matthias matthieu matti
  mattia mattias maud maureen maurice mauricio maurizio mauro max maxim maxime maximilian maya mechthild meg megan
  meghan mehmet meike meinhard melanie melina melinda melissa meredith merle mette mia micha michał michael michaela
  michel michele michelle miguel mikael mike mikhail mikko milan milena mira miranda mirco miriam mirjam mirko mitch
  mitchell mohamed mohammad mohammed molly mona monica monika monique moritz morten muhammad murat mustafa myriam
  nadia nadin nadine nadja nancy naomi natalia natalie natascha natasha nathalie nathan nathanael nathaniel neha neil
  nele nelson nicholas nick nicki nico nicola nicolai nicolas nicole nicoletta niels nigel nik nikita nikki niklas
  niko nikola nikolai nikolas nikolaus nils nina nitin noah noémie nora norbert norman nuno nuño nuria olaf ole oleg
  olena olga oliver olivia olivier omar ophélie oscar oskar osman oswald otmar otto owen pablo pamela paola paolo
  pascal patrice patricia patrick patrik patrizia paul paula paulina pauline paulo pavel paweł pedro peer peggy pete
  peter petr petra phil philip philipp philippa philippe phillip phoebe pia pierre piet pieter pietro pilar piotr
  pooja pradeep prakash prashant priscilla priya priyanka quentin rachael rachel rafael rafaela raffaele rahel rahul
  raimund rainer raj rajesh rakesh ralf ralph ramesh ramón ramona randy raphael raphaela raquel rasmus raúl ravi
  raymond rebecca rebekka regina reiner reinhard reinhold rémi renata renate renato renaud rené renée reto ricarda
  ricardo riccardo richard rick rico rike rishi rita rob robbie robert roberta roberto robin robyn rocío rodney
  rodolfo rodrigo roger rohan rohit roland rolf romain romana romy ron ronald ronja ronny rory rosa rosemarie rosie
  ross roswitha roy rubén rudi rüdiger rudolf rui rupert russell ruth ryan sabina sabine sabrina sachin sally
  salvatore sam samantha samir samira samuel sandeep sandra sandrine sandro sanjay sanne sara sarah sascha sasha
  saskia scott sean sebastian sébastien selina selma serena serge sergei sergey sergio seth severin shane shannon
  sharon shaun shawn sheila shirley shreya sibylle siegfried sigrid silas silke silvana silvia silvio simon simona
  simone sina siobhan sofia sofie solveig sonia sonja sönke sophia sophie sören spencer stacey stacy stan stanislav
  stanley stefan stefania stefanie stefano steffen steffi stella stephan stéphane stephanie stephen steve steven
  stewart stuart sunil suresh susan susana susann susanna susanne suzanne sven svenja svetlana swantje sybille sylvain
  sylvia sylvie szymon tabea takashi tamara tania tanja tanya tara tatiana tatjana ted teresa terry tessa thea theo
  theodor theodore theresa therese theresia thiago thibault thierry thies thijs thilo thom thomas thoralf thorben
  thorsten tiago tiffany till tilman tilmann tilo tim timm timo timothy tina tino tiziana tobi tobias toby todd tom
  tomas tomás tomasz tommaso tommy toni tony torben torsten tracey tracy travis trevor tristan tyler udo łukasz ulf
  uli ulla ulli ulrich ulrike urs ursula uta ute uwe valentin valentina valeria valerie valerio vanessa vasco veit
  vera verena veronika vicente vicki vicky victor victoria vijay vikram viktor viktoria vincent vincenzo vinicius
  viola virginie vishal vito vitor vivek vivian viviana viviane vivien vladimir volker volkmar waldemar walter walther
  waltraud warren wayne wendy werner wibke wiebke wieland wilfried wilhelm willem willi william willy wim winfried
  wojciech wolfgang wolfram wouter xaver xavier xenia yann yannick yannik yasemin yasmin yolanda yuki yuri yusuf yves
  yvette yvonne zach zachary zeynep zoe zofia zuzana`);

export function isGivenName(word: string): boolean {
  const given = squeeze(word);
  return GIVEN_NAMES.has(given) || GIVEN_NAMES.has(given.normalize('NFD').replace(/[\u0300-\u036f]/g, ''));
}
